#pragma once
#include <clocale>

namespace memlings::classroom {

/// libarchive converts names to and from the locale's encoding. While this lives, that is UTF-8 on this thread.
class Utf8Locale {
 public:
  Utf8Locale() = default;
  Utf8Locale(const Utf8Locale&) = delete;
  Utf8Locale& operator=(const Utf8Locale&) = delete;
  ~Utf8Locale() { ::uselocale(previous_); }

 private:
  static locale_t utf8() {
    static const auto locale = ::newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr);
    return locale;
  }

  locale_t previous_ = ::uselocale(utf8());
};

}  // namespace memlings::classroom
