#include "sim/execution/virtual_tables.hpp"

#include <elfutils/libdw.h>
#include <gelf.h>

namespace memlings {

std::optional<HostObject> virtual_table_at(Dwarf* program, std::uint64_t address) {
  constexpr std::string_view table_prefix = "_ZTV";  // Of the Itanium C++ ABI.
  Elf* file = ::dwarf_getelf(program);
  for (Elf_Scn* section = nullptr; (section = ::elf_nextscn(file, section)) != nullptr;) {
    GElf_Shdr header;
    if (::gelf_getshdr(section, &header) == nullptr || header.sh_type != SHT_SYMTAB) continue;
    Elf_Data* symbols = ::elf_getdata(section, nullptr);
    GElf_Sym symbol;
    for (int index = 0; ::gelf_getsym(symbols, index, &symbol) != nullptr; ++index) {
      if (address - symbol.st_value >= symbol.st_size) continue;
      const char* name = ::elf_strptr(file, header.sh_link, symbol.st_name);
      if (name == nullptr || !std::string_view(name).starts_with(table_prefix)) continue;
      return HostObject{.address = symbol.st_value, .size = symbol.st_size, .is_virtual_table = true};
    }
  }
  return std::nullopt;
}

}  // namespace memlings
