#include "classroom/handouts/package.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <nlohmann/json.hpp>

#include "classroom/archives/archive_reader.hpp"
#include "support/errors.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

namespace memlings::classroom {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t most_description_bytes = std::size_t{16} << 20;

/// The fields of a package's `info/index.json`.
struct PackageIndex {
  std::string name;
  std::string version;
  std::string build;
  std::string platform;
};

bool has_only_letters_digits_and(std::string_view others, std::string_view text) {
  return std::all_of(text.begin(), text.end(), [&](char letter) {
    return std::isalnum(static_cast<unsigned char>(letter)) != 0 || others.find(letter) != not_found;
  });
}

std::string first_entry_starting(std::string_view start, const fs::path& archive) {
  ArchiveReader reader(archive);
  while (const std::optional<ArchiveEntry> entry = reader.next()) {
    if (entry->name.starts_with(start)) return reader.read(most_description_bytes);
  }
  throw Unreadable("it does not describe itself as one");
}

/// A `.conda` file is a zip of two compressed tars, of which one describes the other.
PackageIndex read_package_index(const fs::path& file) {
  const ScratchDir scratch;
  const fs::path description = scratch.path() / "info";
  write_file_atomically(description, first_entry_starting("info-", file));
  try {
    const nlohmann::json index = nlohmann::json::parse(first_entry_starting("info/index.json", description));
    return {index.at("name"), index.at("version"), index.at("build"), index.at("subdir")};
  } catch (const nlohmann::json::exception&) {
    throw Unreadable("its info/index.json is damaged");
  }
}

[[noreturn]] void refuse_other_version(const PackageChoice& package, std::string_view found) {
  throw UsageError(fmt::format("{} is {}, and this course needs memlings {}; name the package of that release",
                               package.place, found, package.version));
}

}  // namespace

bool PackageChoice::is_url() const {
  return contains(place, "://");
}

std::string package_url(const PackageChoice& package) {
  const std::string& url = package.place;
  if (!(url.starts_with("https://") || url.starts_with("http://")) || !has_only_letters_digits_and("-._~:/%+", url)) {
    // The URL is not repeated, as it may hold a password.
    throw UsageError("--package needs a plain https:// or http:// URL, with no user, password, query or spaces");
  }
  const fs::path name = fs::path(url).filename();
  if (name.extension() == ".conda" && !name.string().starts_with(fmt::format("memlings-{}-", package.version))) {
    refuse_other_version(package, "another package or version");
  }
  return url;
}

ZipEntry package_file(const PackageChoice& package) {
  if (!fs::is_regular_file(package.place)) {
    throw UsageError(fmt::format("--package needs a .conda file or a URL, and `{}` {}", package.place,
                                 fs::exists(package.place) ? "is a folder; name the file in it" : "does not exist"));
  }
  PackageIndex index;
  try {
    index = read_package_index(package.place);
    if (!has_only_letters_digits_and("._+", index.build)) throw Unreadable("its build has no valid name");
  } catch (const Unreadable& error) {
    throw UsageError(fmt::format("{} is no .conda package: {}", package.place, error.what()));
  }
  if (index.name != "memlings" || index.version != package.version) {
    refuse_other_version(package, fmt::format("{} {}", index.name, index.version));
  }
  if (index.platform != "linux-64") {
    throw UsageError(fmt::format("{} is for {}; name the package for linux-64", package.place, index.platform));
  }
  return {fmt::format("memlings-{}-{}.conda", index.version, index.build), read_file(package.place)};
}

}  // namespace memlings::classroom
