/// @file
/// An answer is one text wherever it is kept, compared or checked. A lone `NAME.cu` is that file's bytes; several files
/// are packed into one text, which no source file can be taken for.
#pragma once
#include <filesystem>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "course/exercise.hpp"

namespace memlings {

/// Contents by relative name.
using FileTexts = std::map<std::string, std::string>;

/// "pin_it.cu", or a program's `main_file`.
std::string answer_name(const Exercise& exercise);

std::string packed(const FileTexts& files);
/// The files of `answer`. One that is not packed is called `lone_name`.
FileTexts unpacked(std::string_view answer, const std::string& lone_name);

std::string answer_of(const Exercise& exercise, const FileTexts& files);
FileTexts files_of(const Exercise& exercise, std::string_view answer);

/// The same answer with `change(name, text)` for each file. A lone file has no name.
std::string with_each_file(std::string_view answer,
                           const std::function<std::string(const std::string&, const std::string&)>& change);
/// The files' texts, one after another.
std::string code_of(std::string_view answer);

/// The files as they lie in a submission: `NAME.cu` if that is all, and else in a folder `NAME`.
FileTexts files_to_hand_in(const std::string& exercise, std::string_view answer);

/// The folder that the names of an answer's files start at. `place` is one of them, or a program's folder.
std::filesystem::path answer_folder(const Exercise& exercise, const std::filesystem::path& place);

/// What a skeleton or a solution at `place` consists of: one file, or those that a program's `submit` names.
/// Nothing if the main one cannot be read.
std::optional<std::string> read_work(const Exercise& exercise, const std::filesystem::path& place);
/// The same, with the headers of the student's own that an ordinary answer includes.
std::optional<std::string> read_answer(const Exercise& exercise, const std::filesystem::path& place);
/// Files beside the answer that it includes, and that are neither graded with it nor the course's.
std::vector<std::string> includes_left_out(const Exercise& exercise, const std::filesystem::path& place);

/// Whether an answer to an ordinary exercise may bring a header of this name.
bool can_be_own_header(const std::string& name);

/// Adds what the `#include` lines of `files` name, as far as `read` has it. It may add too much, as under an `#if 0`.
void add_included_files(FileTexts& files, const std::vector<std::string>& include_dirs,
                        const std::function<std::optional<std::string>(const std::string& name)>& read);

}  // namespace memlings
