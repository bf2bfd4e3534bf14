#include "sim/device/author.hpp"

namespace memlings {

Author author_of(const std::string& file, const SourceMap& sources) {
  const auto lies_in = [&](const char* folder) { return file.find(folder) != std::string::npos; };
  if (sources.is_users(file)) return Author::student;
  if (lies_in("/thrust/") || lies_in("/cub/")) return Author::thrust_or_cub;
  return lies_in("/include/cuda/") || lies_in("/cccl/cuda/") ? Author::libcudacxx : Author::other_library;
}

Author author_of(Place place, const SourceMap& sources) {
  return place == Place::unknown ? Author::student : author_of(sources[place].file, sources);
}

}  // namespace memlings
