#pragma once
#include <string>
#include <string_view>

namespace memlings::ptx {

/// `scale<float>` for `_Z5scaleIfEvPT_`: with namespaces and template arguments, without result and parameters.
std::string function_name(std::string_view symbol);

/// `tile` for `_ZZ9transposePfE4tile`: without the function or namespace around it.
std::string variable_name(std::string_view symbol);

}  // namespace memlings::ptx
