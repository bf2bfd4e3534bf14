#include "compile/snapshot.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <map>

#include "compile/source_text.hpp"
#include "compile/text_scan.hpp"
#include "support/errors.hpp"

namespace memlings {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view name_prefix = "source_";

/// Where the name of an `#include` lies in its line, with its quotes or angle brackets.
struct IncludedName {
  std::size_t start = 0;
  std::size_t length = 0;
};

std::optional<IncludedName> included_name(std::string_view code_line) {
  std::string_view rest = code_line;
  for (const std::string_view word : {"#", "include"}) {
    rest = trimmed(rest);
    if (!rest.starts_with(word)) return std::nullopt;
    rest.remove_prefix(word.size());
  }
  rest = trimmed(rest);
  if (!rest.starts_with('"') && !rest.starts_with('<')) return std::nullopt;
  const std::size_t end = rest.find(rest.front() == '<' ? '>' : '"', 1);
  if (end == std::string_view::npos) return std::nullopt;
  return IncludedName{static_cast<std::size_t>(rest.data() - code_line.data()), end + 1};
}

std::string unquoted(std::string_view quoted_name) {
  std::string name(quoted_name.substr(1, quoted_name.size() - 2));
  std::replace(name.begin(), name.end(), '\\', '/');  // As code from Windows writes it.
  return name;
}

fs::path resolved(const fs::path& path) {
  std::error_code failure;
  const fs::path canonical = fs::weakly_canonical(fs::absolute(path, failure), failure);
  return failure ? path : canonical;
}

bool lies_under(const fs::path& resolved_file, const fs::path& dir) {
  return !dir.empty() && resolved_file.string().starts_with((resolved(dir) / "").string());
}

/// The extension that makes a compiler take the copy for what `file` is.
std::string_view extension_for(const fs::path& file) {
  if (file.extension() == ".c") return ".c";
  const bool is_cpp = file.extension() == ".cpp" || file.extension() == ".cc" || file.extension() == ".cxx";
  return is_cpp ? ".cpp" : ".cu";
}

/// A lesson's folder also holds answers, and under it lie the drivers.
bool is_public(const fs::path& header, const std::vector<fs::path>& dirs) {
  const fs::path real = resolved(header);
  const bool is_header = real.extension() == ".cuh" || real.extension() == ".h" || real.extension() == ".hpp";
  return is_header && std::any_of(dirs.begin(), dirs.end(),
                                  [&](const fs::path& dir) { return real.parent_path() == resolved(dir); });
}

class Copier {
 public:
  explicit Copier(const HeaderSearch& search) : search_(search) {}

  Snapshot copy_all(const fs::path& file, std::string text) {
    add(file, std::move(text), extension_for(file));
    return with_headers();
  }

  Snapshot copy_all_offered(const std::string& name) {
    add_offered(name, extension_for(name));
    return with_headers();
  }

 private:
  Snapshot with_headers() {
    // Each pass may add copies, so this cannot be a range loop.
    for (std::size_t i = 0; i < copies_.size(); ++i) {  // NOLINT(modernize-loop-convert)
      std::string redirected = with_includes_redirected(copies_[i]);
      copies_[i].text = std::move(redirected);
    }
    return std::move(copies_);
  }

  static std::string name_for(const std::string& spelling, std::string_view extension) {
    return fmt::format("{}{:016x}{}", name_prefix, std::hash<std::string>()(spelling), extension);
  }

  std::string add_offered(const std::string& offered_name, std::string_view extension) {
    const auto& [spelling, bytes] = search_.offered.at(offered_name);
    std::string name = name_for(spelling, extension);
    if (offered_names_.contains(name)) return name;
    copies_.push_back({spelling, name, "/memlings/" + name, decode_source(bytes, spelling)});
    offered_names_[name] = offered_name;
    return name;
  }

  /// The name of the copy, which is made if need be.
  std::optional<std::string> copy_of_offered(std::string_view quoted_name, const SourceCopy& includer) {
    if (!offered_names_.contains(includer.name)) return std::nullopt;
    std::vector<std::string> dirs = search_.offered_dirs;
    if (quoted_name.starts_with('"')) dirs.insert(dirs.begin(), fs::path(offered_names_[includer.name]).parent_path());
    for (const fs::path dir : dirs) {
      const std::string name = (dir / unquoted(quoted_name)).lexically_normal();
      if (search_.offered.contains(name)) return add_offered(name, ".h");
    }
    return std::nullopt;
  }

  std::optional<std::string> copy_of_included(std::string_view quoted_name, const SourceCopy& includer) {
    if (std::optional<std::string> name = copy_of_offered(quoted_name, includer)) return name;
    const std::optional<fs::path> header = find_header(quoted_name, includer.spelling);
    return header ? copy_of(*header) : std::nullopt;
  }

  std::string add(const fs::path& file, std::string text, std::string_view extension) {
    std::string name = name_for(file, extension);
    const fs::path real_file = resolved(file);
    const std::string_view dir = lies_under(real_file, search_.common_dir) ? recorded_library_dir : "/memlings";
    copies_.push_back({file.string(), name, fmt::format("{}/{}", dir, name), std::move(text)});
    names_[real_file] = name;
    return name;
  }

  std::optional<fs::path> find_header(std::string_view quoted_name, const fs::path& includer) const {
    const std::string name = unquoted(quoted_name);
    std::vector<fs::path> dirs = search_.include_dirs;
    if (quoted_name.starts_with('"') && !search_.is_confined) dirs.insert(dirs.begin(), includer.parent_path());
    if (!search_.common_dir.empty()) dirs.push_back(search_.common_dir);
    for (const fs::path& dir : dirs) {
      std::error_code ignored;
      const fs::path header = dir / name;
      if (!fs::is_regular_file(header, ignored) || (search_.is_confined && !is_public(header, dirs))) continue;
      // Behind a link, ".." does not undo the step before it.
      return fs::equivalent(header, header.lexically_normal(), ignored) ? header.lexically_normal() : header;
    }
    return std::nullopt;
  }

  /// The name of the header's copy, which is made if need be.
  std::optional<std::string> copy_of(const fs::path& header) {
    const fs::path real_header = resolved(header);
    if (const auto known = names_.find(real_header); known != names_.end()) return known->second;
    const auto holds_it = [&](const std::string& dir) { return lies_under(real_header, dir); };
    if (std::any_of(search_.system_dirs.begin(), search_.system_dirs.end(), holds_it)) return std::nullopt;
    try {
      return add(header, read_source(header), ".h");
    } catch (const UsageError&) {
      return std::nullopt;  // The line may be under an `#if 0`. If it is not, the compiler says what is wrong.
    }
  }

  std::string with_includes_redirected(SourceCopy copy) {
    const std::string code = code_only(copy.text);
    std::string text;
    for (const std::string_view code_line : lines_of(code)) {
      std::string line = copy.text.substr(static_cast<std::size_t>(code_line.data() - code.data()), code_line.size());
      if (const auto name = included_name(code_line)) {
        if (const auto copy_name = copy_of_included(line.substr(name->start, name->length), copy)) {
          line.replace(name->start, name->length, '"' + *copy_name + '"');
        }
      }
      text += line + '\n';
    }
    return text;
  }

  const HeaderSearch& search_;
  Snapshot copies_;
  std::map<fs::path, std::string> names_;
  std::map<std::string, std::string> offered_names_;  ///< By the names of their copies.
};

bool is_plain_path_character(unsigned char character) {
  return std::isalnum(character) != 0 || contains("/._-", std::string(1, static_cast<char>(character)));
}

}  // namespace

Snapshot take_snapshot(const fs::path& file, const std::optional<std::string>& text, const HeaderSearch& search) {
  return Copier(search).copy_all(file, text ? decode_source(*text, file.string()) : read_source(file));
}

Snapshot snapshot_of_offered(const std::string& name, const HeaderSearch& search) {
  return Copier(search).copy_all_offered(name);
}

const SourceCopy* find_copy(const Snapshot& copies, std::string_view path) {
  const std::string_view name = path.substr(path.rfind('/') + 1);
  const auto copy = std::find_if(copies.begin(), copies.end(), [&](const SourceCopy& it) { return it.name == name; });
  return copy == copies.end() ? nullptr : &*copy;
}

std::string respelled(std::string_view text, const Snapshot& copies) {
  std::string result;
  std::size_t copied = 0;
  for (std::size_t at = text.find(name_prefix); at != std::string_view::npos; at = text.find(name_prefix, at + 1)) {
    for (const SourceCopy& copy : copies) {
      const std::size_t end = at + copy.name.size();
      if (text.substr(at, copy.name.size()) != copy.name) continue;
      if (end < text.size() && std::isalnum(static_cast<unsigned char>(text[end])) != 0) continue;
      std::size_t start = at;
      while (start > copied && is_plain_path_character(static_cast<unsigned char>(text[start - 1]))) --start;
      result.append(text.substr(copied, start - copied)).append(copy.spelling);
      copied = end;
      break;
    }
  }
  return result.append(text.substr(copied));
}

void respell(std::vector<Finding>& findings, const Snapshot& copies) {
  for (Finding& finding : findings) {
    for (std::string* text : {&finding.where.file, &finding.message, &finding.detail}) *text = respelled(*text, copies);
    for (Note& note : finding.notes) {
      for (std::string* text : {&note.where.file, &note.message}) *text = respelled(*text, copies);
    }
  }
}

}  // namespace memlings
