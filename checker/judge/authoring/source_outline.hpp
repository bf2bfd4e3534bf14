#pragma once
#include <string>
#include <string_view>
#include <vector>

namespace memlings {

/// Bytes of a source text, from `begin` up to `end`.
struct TextRange {
  std::size_t begin = 0;
  std::size_t end = 0;
};

/// A name with parentheses after it, within braces: a call, a launch, an `if`, a `dim3 block(32, 8)`.
struct NamedList {
  std::string name;
  TextRange whole;
  std::vector<TextRange> configuration;  ///< Between `<<<` and `>>>`.
  std::vector<TextRange> arguments;
};

struct KernelBody {
  std::string name;
  TextRange inside;  ///< Between its braces.
};

/// The rough shape of a CUDA file, found by its brackets. It serves to change a reference, never to judge an answer.
class SourceOutline {
 public:
  explicit SourceOutline(std::string_view source);

  const std::vector<NamedList>& lists() const { return lists_; }
  const std::vector<KernelBody>& kernels() const { return kernels_; }

  /// Without comments, literals and directives.
  std::string_view code(TextRange range) const;
  /// The code that ends before `offset` or starts after it, without the spaces between.
  std::string_view code_before(std::size_t offset) const;
  std::string_view code_after(std::size_t offset) const;
  /// Splits at each `separator` outside brackets.
  std::vector<TextRange> parts(TextRange range, std::string_view separator) const;

 private:
  std::size_t closing_of(std::size_t opening) const;
  TextRange without_spaces(TextRange range) const;
  void note_name(TextRange name, bool is_within_braces);

  std::string code_;
  std::vector<NamedList> lists_;
  std::vector<KernelBody> kernels_;
  bool awaits_kernel_ = false;
};

}  // namespace memlings
