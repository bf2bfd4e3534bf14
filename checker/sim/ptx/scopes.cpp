#include "sim/ptx/scopes.hpp"

#include <charconv>

namespace memlings::ptx {

Scopes::Scopes(const LinkedModule& module, const syntax::Function& function) : module_(module), function_(function) {
  for (const auto* list : {&function.results, &function.parameters, &function.declarations}) {
    for (const syntax::Declaration& declared : *list) {
      (declared.range != 0 ? ranges_ : singles_)[{declared.scope, declared.name}] = &declared;
    }
  }
  for (const syntax::Label& label : function.labels) labels_[{label.scope, label.name}] = &label;
}

Symbol Scopes::find(u32 scope, std::string_view name) const {
  const std::string_view stem = name.substr(0, name.find_last_not_of("0123456789") + 1);
  u64 index = ~u64{0};
  std::from_chars(name.data() + stem.size(), name.data() + name.size(), index);
  for (;; scope = function_.scope_parents[scope]) {
    const auto range = ranges_.find({scope, stem});
    if (range != ranges_.end() && index < range->second->range) return {range->second, index};
    if (const auto single = singles_.find({scope, name}); single != singles_.end()) return {single->second};
    if (scope == 0) return {module_.find_variable(name)};
  }
}

const syntax::Label* Scopes::find_label(u32 scope, std::string_view name) const {
  for (;; scope = function_.scope_parents[scope]) {
    if (const auto label = labels_.find({scope, name}); label != labels_.end()) return label->second;
    if (scope == 0) return nullptr;
  }
}

}  // namespace memlings::ptx
