#include "guest/runtime/link.hpp"

#include <driver_types.h>
#include <pthread.h>
#include <sys/mman.h>
#include <sys/uio.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <csignal>
#include <cstdio>
#include <cstring>
#include <span>
#include <string_view>
#include <utility>

#include "guest/protocol/layout.hpp"
#include "guest/runtime/access_log.hpp"
#include "guest/runtime/call_stack.hpp"
#include "guest/runtime/host_heap.hpp"
#include "guest/runtime/polls.hpp"
#include "guest/runtime/start.hpp"

namespace memlings::runtime {
namespace {

using protocol::Directive;
using protocol::DirectiveKind;
using protocol::Request;
using protocol::RequestKind;
using Transfer = ssize_t (*)(int, const iovec*, int);

// Recursive, since a host function runs inside a call and its accesses may fill the log.
pthread_mutex_t socket_mutex = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;
bool is_connected = true;
std::uint32_t thread_count = 0;
thread_local std::uint32_t thread_number = 0;
thread_local bool is_in_host_function = false;
thread_local bool is_mid_message = false;
/// How the running host function will end: with the name and the stack of a CUDA call that it made, if any.
Request function_report;
protocol::CallStack refused_calls_stack;

/// The socket for one exchange. The program's `errno` survives it.
class Turn {
 public:
  Turn() {
    ::pthread_mutex_lock(&socket_mutex);
    is_mid_message = true;
  }
  Turn(const Turn&) = delete;
  Turn& operator=(const Turn&) = delete;
  ~Turn() {
    is_mid_message = false;
    ::pthread_mutex_unlock(&socket_mutex);
    errno = saved_errno_;
  }

 private:
  int saved_errno_ = errno;
};

iovec piece(const void* data, std::size_t size) {
  return {const_cast<void*>(data), size};
}

void move_all(Transfer transfer, std::span<iovec> pieces) {
  std::size_t moved = 0;
  while (true) {
    while (!pieces.empty() && moved >= pieces.front().iov_len) {
      moved -= pieces.front().iov_len;
      pieces = pieces.subspan(1);
    }
    if (pieces.empty()) return;
    pieces.front() = {static_cast<char*>(pieces.front().iov_base) + moved, pieces.front().iov_len - moved};
    const ssize_t count = transfer(layout::socket_descriptor, pieces.data(), static_cast<int>(pieces.size()));
    // NVIDIA's runtime would have crashed on this pointer too.
    if (count < 0 && errno == EFAULT) end_by_signal(SIGSEGV);
    if (count == 0 || (count < 0 && errno != EINTR)) end_by_signal(SIGKILL);
    moved = static_cast<std::size_t>(std::max<ssize_t>(count, 0));
  }
}

void move_bytes(Transfer transfer, const void* data, std::size_t size) {
  std::array pieces{piece(data, size)};
  move_all(transfer, pieces);
}

void move_rows(Transfer transfer, const protocol::Rows& rows) {
  std::array<iovec, 256> pieces{};
  for (std::uint64_t row = 0; row < rows.height;) {
    std::size_t count = 0;
    for (; count < pieces.size() && row < rows.height; ++row) {
      pieces[count++] = {reinterpret_cast<void*>(rows.address + row * rows.pitch), rows.width};
    }
    move_all(transfer, std::span(pieces).first(count));
  }
}

void send_log() {
  drain_log([](std::span<const protocol::CallStack> stacks, std::span<const protocol::LoggedAccess> accesses) {
    const Request request{.kind = RequestKind::accesses, .words = {stacks.size(), accesses.size()}};
    std::array pieces{piece(&request, sizeof request), piece(stacks.data(), stacks.size_bytes()),
                      piece(accesses.data(), accesses.size_bytes())};
    move_all(::writev, pieces);
  });
}

void send(Request request, const protocol::CallStack& stack) {
  if (thread_number == 0) thread_number = ++thread_count;
  request.thread = thread_number;
  request.stack_depth = static_cast<std::uint32_t>(stack.depth);
  request.sleep_count = sleep_count;
  request.read_bytes = std::exchange(unreported_read_bytes, 0);
  std::array pieces{piece(&request, sizeof request), piece(stack.frames.data(), stack.depth * sizeof(protocol::Frame))};
  move_all(::writev, pieces);
}

void describe(const protocol::Rows& range) {
  const std::uint64_t page = range.address & ~static_cast<std::uint64_t>(::getpagesize() - 1);
  const std::uint64_t end = range.address + range.width;
  const bool is_mapped = end >= page && ::msync(reinterpret_cast<void*>(page), end - page, MS_ASYNC) == 0;
  const HeapBlock block = heap_block_around(range.address);
  const protocol::Description description{word(is_mapped), block.begin, block.size, block.allocated_by};
  move_bytes(::writev, &description, sizeof description);
}

void run_function(const std::array<std::uint64_t, 4>& function) {
  is_in_host_function = true;
  is_mid_message = false;
  has_signalled = false;
  function_report = {.kind = RequestKind::function_done};
  refused_calls_stack.depth = 0;
  reinterpret_cast<void (*)(std::uint64_t, std::uint64_t, std::uint64_t)>(function[0])(function[1], function[2],
                                                                                       function[3]);
  is_mid_message = true;
  is_in_host_function = false;
  function_report.words[0] = word(has_signalled);
  send_log();
  send(function_report, refused_calls_stack);
}

int refuse_in_host_function(const char* name) {
  const std::string_view text = name;
  if (function_report.name[0] == '\0' && text.starts_with("cuda") && !text.ends_with("LastError")) {
    text.copy(function_report.name.data(), function_report.name.size() - 1);
    capture(refused_calls_stack);
  }
  return cudaErrorNotPermitted;
}

/// Through stdio, so that a kernel's output keeps its order with the host's.
void print(std::FILE* stream, std::uint64_t size) {
  std::array<char, 4096> text{};
  while (size > 0) {
    const std::size_t count = std::min<std::uint64_t>(size, text.size());
    move_bytes(::readv, text.data(), count);
    std::fwrite(text.data(), 1, count, stream);
    size -= count;
  }
}

int follow_directives() {
  while (true) {
    Directive directive{};
    move_bytes(::readv, &directive, sizeof directive);
    const protocol::Rows& rows = directive.rows;
    switch (directive.kind) {
      case DirectiveKind::finish:
        return directive.status;
      case DirectiveKind::read:
        move_rows(::writev, rows);
        break;
      case DirectiveKind::write:
        move_rows(::readv, rows);
        break;
      case DirectiveKind::describe:
        describe(rows);
        break;
      case DirectiveKind::run_function:
        run_function(directive.function);
        break;
      case DirectiveKind::print:
        print(directive.status == STDERR_FILENO ? stderr : stdout, rows.width);
        break;
      case DirectiveKind::watch:
        watch(rows.address, rows.width);
        break;
      case DirectiveKind::unwatch:
        unwatch(rows.address);
        break;
    }
  }
}

}  // namespace

int call(const char* name, const protocol::Words& words, const protocol::CallStack* made_at) {
  if (!is_connected) return cudaErrorInitializationError;
  if (is_in_host_function) return refuse_in_host_function(name);
  protocol::CallStack here;
  if (made_at == nullptr) capture(here);
  Request request{.kind = RequestKind::call, .words = words};
  std::strncpy(request.name.data(), name, request.name.size() - 1);

  const Turn turn;
  start();
  send_log();
  send(request, made_at != nullptr ? *made_at : here);
  if (std::string_view(name) != poll_call) expect_new_work();
  const int status = follow_directives();
  was_put_off = status == cudaErrorNotReady;
  return status;
}

void flush_accesses() {
  if (!is_connected) return drain_log([](auto, auto) {});
  const Turn turn;
  send_log();
}

void report_signal(int signal, std::uint64_t address) {
  if (!is_connected || is_mid_message) return;
  const Turn turn;
  if (!is_logging()) send_log();
  protocol::CallStack here;
  capture(here);
  send({.kind = RequestKind::signal, .words = {word(signal), address}}, here);
}

void disconnect() {
  is_connected = false;
  ::close(layout::socket_descriptor);
}

}  // namespace memlings::runtime
