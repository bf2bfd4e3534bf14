// What a file's name tells: who handed it in, and which exercise it answers.
#pragma once
#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace memlings::classroom {

enum class Layout { folders, canvas, moodle, blackboard, brightspace };

inline constexpr std::array all_layouts{Layout::folders, Layout::canvas, Layout::moodle, Layout::blackboard,
                                        Layout::brightspace};

/// As `--layout` spells it.
std::string name_of(Layout layout);

/// What a platform has put into the name of a file or folder at the top of its download.
struct Sender {
  std::string name;          ///< Empty if the platform gives none.
  std::string id;            ///< The platform's id of the user, participant or group; Blackboard's username.
  std::string file;          ///< The student's own name for the file; empty for a folder or a receipt.
  std::string handed_in;     ///< Blackboard's or Brightspace's time: "2026-03-01 14:05:09".
  std::uint64_t upload = 0;  ///< Canvas's file id, which rises with time.
  bool is_late = false;
  std::string unread_time;  ///< Brightspace's, in a language or a form that gives no `handed_in`.
};

/// Reads the names at the top of a download.
class SenderNames {
 public:
  SenderNames(const std::vector<std::string>& top_names, std::optional<Layout> chosen);

  Layout layout() const { return layout_; }
  /// Nothing if the name is not of the platform's form.
  std::optional<Sender> sender_of(const std::string& top_name) const;

 private:
  Layout layout_ = Layout::folders;
  std::size_t title_length_ = 0;  ///< Of the assignment's title, which starts each of Blackboard's names.
};

struct NameMatch {
  std::string exercise;
  bool is_plain = false;  ///< Only case, punctuation or a copy's number differ from the exercise's name.
  int copy_number = 0;    ///< 2 for "pin_it (2).cu" and "pin_it-2.cu".
  std::string prefix;     ///< "student-01" for "student-01_pin_it.cu".
};

/// Whether it ends in `.cu`, or in the `.cu.txt` that Notepad makes of that.
bool is_cuda_file(const std::string& file_name);

/// The number in what browsers and Canvas add to a name that is taken: " (1)", "-1", both, or from the eighth on a
/// UUID.
std::optional<int> copy_number_in(const std::string& suffix);

/// The longest of `exercises` that the name holds as whole words.
std::optional<NameMatch> match_exercise(const std::string& file_name, const std::vector<std::string>& exercises);

}  // namespace memlings::classroom
