#include "compile/return_types.hpp"

#include <dwarf.h>
#include <elfutils/libdw.h>
#include <fcntl.h>
#include <fmt/core.h>

#include <map>
#include <memory>

#include "compile/refusal.hpp"
#include "support/files.hpp"

namespace memlings {
namespace {

/// Types that agree in kind and size come back from a call alike: `int` does for `cudaError_t`.
struct ReturnType {
  enum class Kind { nothing, integer, real, object };

  Kind kind = Kind::nothing;
  int size_in_bytes = 0;
  std::string text = "nothing";
};

struct Function {
  std::string name;
  ReturnType returns;
  SourceLine where;
};

using FunctionsBySymbol = std::map<std::string, Function>;

ReturnType return_type_of(Dwarf_Die& function) {
  using Kind = ReturnType::Kind;
  Dwarf_Attribute attribute;
  Dwarf_Die spelled;
  Dwarf_Die type;
  if (::dwarf_formref_die(::dwarf_attr_integrate(&function, DW_AT_type, &attribute), &spelled) == nullptr ||
      ::dwarf_peel_type(&spelled, &type) != 0) {
    return {};
  }
  const int tag = ::dwarf_tag(&type);
  Dwarf_Word encoding = 0;
  ::dwarf_formudata(::dwarf_attr(&type, DW_AT_encoding, &attribute), &encoding);
  const char* const name = ::dwarf_diename(&spelled);
  const std::string text = name != nullptr ? fmt::format("`{}`", name) : "another type";
  if (tag == DW_TAG_structure_type || tag == DW_TAG_class_type || tag == DW_TAG_union_type) {
    return {Kind::object, 0, text};  // A file that only declares a class records no size for it.
  }
  return {encoding == DW_ATE_float ? Kind::real : Kind::integer, ::dwarf_bytesize(&type),
          tag == DW_TAG_pointer_type ? "a pointer" : text};
}

void collect_functions(Dwarf_Die& unit, FunctionsBySymbol& declared, FunctionsBySymbol& defined) {
  Dwarf_Die entry;
  for (int ended = ::dwarf_child(&unit, &entry); ended == 0; ended = ::dwarf_siblingof(&entry, &entry)) {
    if (::dwarf_tag(&entry) != DW_TAG_subprogram || ::dwarf_hasattr(&entry, DW_AT_external) == 0) continue;
    Dwarf_Attribute attribute;
    const char* const symbol = ::dwarf_formstring(::dwarf_attr(&entry, DW_AT_linkage_name, &attribute));
    const char* const name = ::dwarf_diename(&entry);
    const char* const file = ::dwarf_decl_file(&entry);
    if (symbol == nullptr || name == nullptr || file == nullptr) continue;
    Function function{name, return_type_of(entry), {file}};
    ::dwarf_decl_line(&entry, &function.where.line);
    // A later entry wins, and the driver is linked after the user's file.
    (::dwarf_hasattr(&entry, DW_AT_declaration) != 0 ? declared : defined)[symbol] = std::move(function);
  }
}

bool can_stand_for(const ReturnType& actual, const ReturnType& wanted) {
  // A number that nobody asked for does no harm. An object shifts the arguments.
  if (wanted.kind == ReturnType::Kind::nothing) return actual.kind != ReturnType::Kind::object;
  return actual.kind == wanted.kind && actual.size_in_bytes == wanted.size_in_bytes;
}

}  // namespace

std::vector<Finding> find_changed_return_types(const std::filesystem::path& executable, const Snapshot& sources) {
  const FileDescriptor file(::open(executable.c_str(), O_RDONLY | O_CLOEXEC));
  const std::unique_ptr<Dwarf, int (*)(Dwarf*)> dwarf(::dwarf_begin(file.get(), DWARF_C_READ), ::dwarf_end);
  if (dwarf) ::dwarf_setalt(dwarf.get(), dwarf.get());  // Or libdw would open any file that the program names.
  FunctionsBySymbol declared;
  FunctionsBySymbol defined;
  Dwarf_CU* unit = nullptr;
  Dwarf_Die root;
  while (dwarf && ::dwarf_get_units(dwarf.get(), unit, &unit, nullptr, nullptr, &root, nullptr) == 0) {
    collect_functions(root, declared, defined);
  }

  std::vector<Finding> findings;
  for (const auto& [symbol, wanted] : declared) {
    const auto definition = defined.find(symbol);
    if (definition == defined.end()) continue;
    const Function& actual = definition->second;
    if (find_copy(sources, actual.where.file) != &sources.front() || can_stand_for(actual.returns, wanted.returns))
      continue;
    findings.push_back({.rule = compile_error_rule,
                        .where = {sources.front().spelling, actual.where.line},
                        .message = fmt::format("`{}` returns {}, but the checker expects it to return {}", actual.name,
                                               actual.returns.text, wanted.returns.text),
                        .help = "give it back the return type that the exercise gave it"});
  }
  return findings;
}

}  // namespace memlings
