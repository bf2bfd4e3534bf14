#!/bin/sh
# Usage: embed.sh PAGE STYLES SCRIPT...
# Prints C++ that holds the page with its styles and scripts in place, split where the data goes.
set -eu
page=$1
styles=$2
shift 2

printf '#include <string_view>\nnamespace memlings::picture {\n'
printf 'extern const std::string_view page_before_data = R"embedded('
while IFS= read -r line; do
  case $line in
    '/* styles */') cat "$styles" ;;
    '/* scripts */') cat "$@" ;;
    '/* data */') printf ')embedded";\nextern const std::string_view page_after_data = R"embedded(\n' ;;
    *) printf '%s\n' "$line" ;;
  esac
done <"$page"
printf ')embedded";\n}\n'
