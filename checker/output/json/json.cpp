#include "output/json/json.hpp"

#include <array>
#include <nlohmann/json.hpp>

namespace memlings {
namespace {

using Json = nlohmann::ordered_json;

constexpr int json_format = 1;
constexpr std::array status_names{"passed", "failed", "compile-error", "no-verdict"};
constexpr std::array outcome_names{"not-run", "no-verdict", "wrong", "memory-error", "untidy", "clean"};

std::string document(const Json& json) {
  return json.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

template <typename Item, typename Convert>
Json list_of(const std::vector<Item>& items, Convert convert) {
  Json list = Json::array();
  for (const Item& item : items) list.push_back(convert(item));
  return list;
}

Json note_object(const Note& note) {
  return {{"message", note.message}, {"file", note.where.file}, {"line", note.where.line}};
}

Json finding_object(const Finding& finding) {
  return {{"rule", finding.rule},       {"severity", finding.severity == Severity::error ? "error" : "warning"},
          {"message", finding.message}, {"file", finding.where.file},
          {"line", finding.where.line}, {"notes", list_of(finding.notes, note_object)},
          {"detail", finding.detail},   {"help", finding.help},
          {"case", finding.case_name}};
}

Json kernel_object(const KernelCounts& kernel) {
  return {{"name", kernel.name},
          {"launches", kernel.launches},
          {"threads", kernel.threads},
          {"load_requests", kernel.load_requests},
          {"load_sectors", kernel.load_sectors},
          {"store_requests", kernel.store_requests},
          {"store_sectors", kernel.store_sectors},
          {"bank_conflicts", kernel.bank_conflicts}};
}

Json criterion_object(const Criterion& criterion) {
  return {{"name", criterion.name},
          {"passed", criterion.passed},
          {"message", criterion.message},
          {"judged", criterion.was_judged}};
}

Json case_object(const Criterion& criterion) {
  Json object = criterion_object(criterion);
  object["outcome"] = outcome_names.at(static_cast<std::size_t>(criterion.outcome));
  object["hidden"] = criterion.is_hidden;
  return object;
}

Json requirement_object(const Criterion& criterion) {
  Json object = criterion_object(criterion);
  object["id"] = criterion.id;
  object["help"] = criterion.help;
  object["gate"] = criterion.is_gate;
  return object;
}

Json verdict_object(const Verdict& verdict) {
  Json object{{"format", json_format},
              {"status", status_names.at(static_cast<std::size_t>(verdict.status))},
              {"reason", verdict.reason},
              {"exit_code", verdict.exit_code},
              {"stdout", verdict.standard_output},
              {"stderr", verdict.standard_error},
              {"compiler_output", verdict.compiler_output},
              {"findings", list_of(verdict.findings, finding_object)},
              {"kernels", list_of(verdict.kernels, kernel_object)},
              {"seconds", {{"compile", verdict.compile_seconds}, {"run", verdict.run_seconds}}}};
  for (const VerdictSection& section : verdict.sections) {
    if (!section.json_key.empty()) object[section.json_key] = Json::parse(section.json_text);
  }
  if (verdict.exercise) {
    object["exercise"] = verdict.exercise->name;
    object["seed"] = verdict.exercise->seed;
    object["cases"] = list_of(verdict.exercise->cases, case_object);
    object["requirements"] = list_of(verdict.exercise->requirements, requirement_object);
  }
  return object;
}

Json exercise_object(const ListedExercise& exercise) {
  return {{"name", exercise.name},         {"lesson", exercise.lesson}, {"file", exercise.file},
          {"solution", exercise.solution}, {"points", exercise.points}, {"done", exercise.is_done},
          {"current", exercise.is_current}};
}

Json proof_object(const ListedProof& proof) {
  return {{"exercise", proof.exercise},
          {"subject", proof.title},
          {"seed", proof.seed},
          {"holds", proof.holds},
          {"message", proof.message},
          {"verdict", verdict_object(*proof.verdict)},
          {"percent", proof.percent ? Json(*proof.percent) : Json()}};
}

Json command_object(const EditorCommand& command) {
  return {{"directory", command.directory}, {"file", command.file}, {"arguments", command.arguments}};
}

}  // namespace

std::string json_string(const std::string& text) {
  return Json(text).dump(-1, ' ', false, Json::error_handler_t::replace);
}

std::string verdict_json(const Verdict& verdict) {
  return document(verdict_object(verdict));
}

std::string verdicts_json(const std::vector<Verdict>& verdicts) {
  return document({{"format", json_format}, {"results", list_of(verdicts, verdict_object)}});
}

std::string exercises_json(const std::vector<ListedExercise>& exercises) {
  return document({{"format", json_format}, {"exercises", list_of(exercises, exercise_object)}});
}

std::string error_json(const std::string& message) {
  Json object = verdict_object({.status = Status::no_verdict, .reason = message});
  object["error"] = message;
  return document(object);
}

std::string proofs_json(const std::vector<ListedProof>& proofs, bool is_complete) {
  bool all_hold = is_complete;
  for (const ListedProof& proof : proofs) all_hold = all_hold && proof.holds;
  return document({{"format", json_format}, {"holds", all_hold}, {"proofs", list_of(proofs, proof_object)}});
}

std::string compile_commands_json(const std::vector<EditorCommand>& commands) {
  return document(list_of(commands, command_object));
}

}  // namespace memlings
