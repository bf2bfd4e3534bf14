#include "output/picture/documents.hpp"

#include <cmath>

namespace memlings::picture {
namespace {

constexpr double microseconds_in_second = 1e6;
constexpr std::uint32_t host_track = 0;

RawJson track_name(std::string_view event, std::uint32_t track, const std::string& name) {
  const RawJson arguments = JsonObject().add("name", name).done();
  return JsonObject().add("ph", "M").add("name", event).add("pid", 1).add("tid", track).add("args", arguments).done();
}

}  // namespace

std::string chrome_trace(const RecordedRun& run) {
  const Recording& recording = run.recording;
  JsonList events;
  events.add(track_name("process_name", host_track, run.title + " (simulated clock)"));
  events.add(track_name("thread_name", host_track, "host"));
  const auto add_slice = [&](const auto& slice, std::string_view category, std::uint32_t track, JsonObject arguments) {
    const SourceLine& line = recording.lines.at(slice.place);
    if (const SourceCopy* file = find_copy(run.sources, line.file)) {
      arguments.add("file", file->spelling).add("line", line.line);
    }
    // Viewers count in nanoseconds, and drop a slice that rounding makes overlap the one before.
    const auto rounded = [](double seconds) { return std::round(seconds * 1e9) / 1e9 * microseconds_in_second; };
    events.add(JsonObject()
                   .add("ph", "X")
                   .add("name", slice.name)
                   .add("cat", category)
                   .add("pid", 1)
                   .add("tid", track)
                   .add("ts", RawJson{fmt::format("{:.3f}", rounded(slice.start))})
                   .add("dur", RawJson{fmt::format("{:.3f}", rounded(slice.end) - rounded(slice.start))})
                   .add("args", arguments.done())
                   .done());
  };
  for (const HostEntry& entry : recording.host_entries) {
    add_slice(entry, entry.has_waited ? "wait" : entry.name.starts_with("cuda") ? "call" : "access", host_track, {});
  }
  std::set<std::uint32_t> streams;
  for (const QueuedWork& work : recording.work) {
    if (streams.insert(work.stream).second) {
      events.add(track_name("thread_name", work.stream + 1,
                            work.stream == 0 ? "default stream" : fmt::format("stream {}", work.stream)));
    }
    add_slice(work, work.kind, work.stream + 1, work.bytes != 0 ? JsonObject().add("bytes", work.bytes) : JsonObject());
  }
  return JsonObject()
             .add("otherData", JsonObject().add("format", 1).add("clock", "simulated").done())
             .add("traceEvents", events.done())
             .done()
             .text +
         '\n';
}

}  // namespace memlings::picture
