#pragma once
#include <vector>

#include "sim/ptx/lexer.hpp"
#include "sim/ptx/syntax.hpp"

namespace memlings::ptx::syntax {

/// An integer from 0 to `largest`.
u64 parse_count(Lexer& lexer, u64 largest = 0xffff'ffff);

Operand parse_operand(Lexer& lexer);

/// The attributes of a declaration, from its state space up to its first name.
Declaration parse_attributes(Lexer& lexer);

/// One name with its range, dimensions and initialiser.
Declaration parse_declarator(Lexer& lexer, const Declaration& attributes);

}  // namespace memlings::ptx::syntax
