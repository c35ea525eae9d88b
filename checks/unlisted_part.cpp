#include <fmt/format.h>

#include "harness/check/check.hpp"
#include "harness/core/text.hpp"

namespace snag {
namespace {

/// A part's declared kind. Once a project lists kinds, a word of its name serves for a part
/// without.
std::string kind_of(const Part& part, const Kinds& kinds) {
  if (!part.kind.empty() || !kinds.declared_by_project) return part.kind;
  const auto words = words_of(part.name);
  const auto known = std::ranges::find_if(
      words, [&](const std::string& word) { return kinds.footings.contains(word); });
  if (known != words.end()) return *known;
  return words.empty() ? part.name : *std::ranges::max_element(words, {}, &std::string::size);
}

Outcome run(const Survey& survey, const Settings& /*settings*/) {
  const Level& level = survey.level();
  Outcome outcome{.skip_reason = "no part has a kind, and snag.toml lists none under [kinds]"};
  std::map<std::string, std::vector<const Part*>> unlisted;
  for (const Part& part : level.parts) {
    const std::string kind = part.drawn() ? kind_of(part, level.kinds) : "";
    if (kind.empty()) continue;
    ++outcome.samples;
    if (!level.kinds.footings.contains(kind)) unlisted[kind].push_back(&part);
  }
  for (const auto& [kind, parts] : unlisted) {
    const Box bounds = parts[0]->mesh.bounds();
    outcome.defects.push_back(
        {.message = fmt::format(
             "the kind '{}' ({}) is not declared as meeting a floor or not; add it to meets_floor "
             "or off_floor under [kinds]",
             kind, part_list(parts)),
         .position = bounds.centre(),
         .parts = parts,
         .measured = static_cast<double>(parts.size()),
         .unit = "parts",
         .bounds = bounds});
  }
  return outcome;
}

}  // namespace

Check unlisted_part_check() {
  return {.id = "unlisted-part",
          .summary = "Every kind of part is declared as meeting a floor, or not",
          .explanation =
              "A new kind of part that nobody thought about is how edging goes wrong. So each "
              "kind must be in one of two lists under `[kinds]`, in the plan or in snag.toml: "
              "`meets_floor`, which says how (`band`, `bare` or `walked`), or `off_floor`. The "
              "kinds that plans build are listed already.\n\n"
              "An imported part takes its kind from `snag_kind` in its extras or, once snag.toml "
              "has a `[kinds]` table, from the words of its name.",
          .sample_noun = "part",
          .run = run};
}

}  // namespace snag
