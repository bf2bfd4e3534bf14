#pragma once
#include <set>
#include <string>
#include <string_view>

namespace memlings::classroom {

/// Tells whether an answer looks like a copy of the reference. That is shown to a person, and changes no score.
class ReferenceLikeness {
 public:
  ReferenceLikeness(std::string_view reference, std::string_view skeleton);

  /// Whether it is the reference's code, whatever its comments and its layout. Not so for a repair of a few lines in
  /// a file that still has a comment that only the skeleton has, as that is what honest work looks like.
  bool has_same_code(std::string_view answer) const;

 private:
  std::string code_;
  std::set<std::string> skeletons_own_comments_;  ///< Empty unless the repair is small.
};

}  // namespace memlings::classroom
