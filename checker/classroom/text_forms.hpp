// The forms that a student's text takes on its way in and out.
#pragma once
#include <string>
#include <string_view>
#include <vector>

#include "support/text.hpp"

namespace memlings::classroom {

/// A name from a zip or a folder, in UTF-8. Nothing records its encoding, so it is read as UTF-8, GBK or CP437.
std::string decoded_name(std::string_view bytes);

/// Of ASCII alone, so that positions stay, and so do the folder names in stored results.
std::string lower_case(std::string_view text);

/// In lower case, without ASCII spaces and punctuation: what "Out Parameter" and "out_parameter" have in common.
std::string squeezed(std::string_view text);

/// In lower case and, if ASCII can spell it, in ASCII. macOS stores an accent as a character of its own, and so this is
/// all that a folder's name and a typed name may have in common.
std::string plain_letters(std::string_view text);

/// As `squeezed`, but two numbers stay apart: "Team 1_7" is not "Team 17".
std::string name_key(std::string_view name);

/// "1001" for the "1001.0" that a script has made of an id.
std::string without_added_fraction(const std::string& cell);

bool is_digits(std::string_view text);

/// A short file name with no space in it, and nothing that a shell, a link or Windows would misread.
std::string plain_file_name(std::string_view text);

}  // namespace memlings::classroom
