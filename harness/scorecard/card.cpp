#include "harness/scorecard/card.hpp"

#include <fmt/format.h>

#include <numeric>

namespace snag::scorecard {
namespace {

constexpr double least_real_share = 0.95;
constexpr double least_found_share = 0.98;
constexpr int most_other_warnings = 5;

using Counts = std::array<int, 4>;

constexpr auto name_column = "{:<34}";
constexpr auto label_columns = " {:<7} {:>15} {:>15} {:>9} {:>7}";
constexpr auto planting_columns = " {:>7} {:>15} {:>5}";

int sum(const Counts& counts) { return std::accumulate(counts.begin(), counts.end(), 0); }
/// All but the real findings, or all but the plantings that were found.
int others(const Counts& counts) { return sum(counts) - counts[0]; }
double first_share(const Counts& counts) {
  return sum(counts) == 0 ? 1 : 1.0 * counts[0] / sum(counts);
}

std::string text_of(const Counts& counts) {
  return sum(counts) == 0 ? "-" : fmt::format("{}", fmt::join(counts, "/"));
}

void add(Counts& to, const Counts& counts) {
  std::ranges::transform(to, counts, to.begin(), std::plus());
}

Score sum_of(const std::vector<Score>& scores) {
  Score all;
  for (const Score& score : scores) {
    for (const auto counts : {&Score::errors, &Score::warnings, &Score::catches})
      add(all.*counts, score.*counts);
    for (const auto& [kind, counts] : score.by_kind) add(all.by_kind[kind], counts);
    for (const auto& [setting, counts] : score.by_setting) add(all.by_setting[setting], counts);
    all.seconds += score.seconds;
    all.extra += score.extra;
  }
  return all;
}

std::string line(const std::string& name, const std::string& start, const Score& score,
                 const Options& options) {
  std::string text = fmt::format(name_column, name);
  if (const std::string blank = fmt::format(name_column, ""); text.size() > blank.size())
    text += "\n" + blank;
  const std::string coverage =
      score.reached && score.seen_from
          ? fmt::format("{:.0f}/{:.0f}", 100 * *score.reached, 100 * *score.seen_from)
          : "-";
  if (options.labels)
    text += fmt::format(label_columns, start, text_of(score.errors), text_of(score.warnings),
                        coverage, fmt::format("{:.1f}", score.seconds));
  if (options.plantings)
    text += fmt::format(planting_columns, sum(score.catches), text_of(score.catches), score.extra);
  return text + "\n";
}

}  // namespace

std::string heading(const Options& options) {
  std::string key;
  std::string text = fmt::format(name_column, "level");
  if (options.labels) {
    key += "Findings are real/meant/false/unlabelled. Coverage is % of floor reached/seen from.\n";
    text += fmt::format(label_columns, "start", "errors", "warnings", "coverage", "seconds");
  }
  if (options.plantings) {
    key +=
        fmt::format("Plantings, of seed {}, are {}.\n", options.seed, fmt::join(catch_names, "/"));
    text += fmt::format(planting_columns, "planted", "plantings", "extra");
  }
  return key + "\n" + text + "\n";
}

std::string row(const std::string& name, const Score& score, const Options& options) {
  return line(name,
              !score.refusal.empty() ? "REFUSED"
              : score.start_on_floor ? "on"
                                     : "OFF",
              score, options);
}

Totals totals(const std::vector<Score>& scores, const Options& options,
              const std::optional<Bar>& bar) {
  const Score all = sum_of(scores);
  Totals result{line("all", "", all, options) + "\n"};
  for (const auto* table : {&all.by_kind, &all.by_setting}) {
    for (const auto& [name, counts] : *table)
      result.text +=
          fmt::format("  {:<16}{:>4} planted {:>15}\n", name, sum(counts), text_of(counts));
    if (!table->empty()) result.text += "\n";
  }
  const auto hold = [&](const char* what, double value, bool at_least, double limit) {
    const bool met = at_least ? value >= limit : value <= limit;
    result.text += fmt::format("{:<6} {}: {:.4g} (at {} {})\n", met ? "met" : "MISSED", what, value,
                               at_least ? "least" : "most", limit);
    result.met = result.met && met;
  };
  const auto count = [&](const auto& holds) {
    return static_cast<double>(std::ranges::count_if(scores, holds));
  };
  if (options.labels) {
    hold("levels refused", count([](const Score& one) { return !one.refusal.empty(); }), false,
         bar ? bar->refused : 0);
    hold("starts on the play floor", count(&Score::start_on_floor), true,
         bar ? bar->starts : static_cast<double>(scores.size()));
  }
  if (options.labels && bar) {
    hold("real errors", all.errors[0], true, bar->real_errors);
    hold("other errors", others(all.errors), false, bar->other_errors);
    hold("warnings that are not real", others(all.warnings), false, bar->other_warnings);
  } else if (options.labels) {
    hold("% of errors that are real", 100 * first_share(all.errors), true, 100 * least_real_share);
    int most = 0;
    for (const Score& one : scores) most = std::max(most, others(one.warnings));
    hold("warnings in one level that are not real", most, false, most_other_warnings);
  }
  if (options.plantings && bar) {
    hold("plantings found", all.catches[0], true, bar->found);
    hold("extra findings", all.extra, false, bar->extra);
  } else if (options.plantings) {
    hold("% of plantings found", 100 * first_share(all.catches), true, 100 * least_found_share);
  }
  return result;
}

}  // namespace snag::scorecard
