#pragma once
#include <memory>
#include <vector>

#include "sim/ptx/frame.hpp"

namespace memlings::ptx {

class LinkedModule;
struct KernelLayout;

/// A kernel and the functions that it calls, each decoded when first needed.
class KernelCode {
 public:
  KernelCode(const LinkedModule& linked, const KernelLayout& laid_out);

  const Code& function(u32 index);
  bool has_decoded(u32 index) const { return functions_[index] != nullptr; }
  void decode_all_reachable();

  const LinkedModule& module;
  const KernelLayout& layout;

 private:
  std::vector<std::unique_ptr<Code>> functions_;
};

/// What one thread of the host needs to run a kernel: its code, and frames for it.
class Executable {
 public:
  /// Only one thread `may_decode`. For the others, a function that is not decoded yet throws `std::out_of_range`.
  Executable(KernelCode& code, bool may_decode);

  const LinkedModule& module() const { return code_.module; }
  FramePool& kernel();
  FramePool& function(u32 index);
  void reclaim_frames();

 private:
  KernelCode& code_;
  bool may_decode_;
  std::vector<std::unique_ptr<FramePool>> functions_;
};

}  // namespace memlings::ptx
