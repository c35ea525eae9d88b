#include <fmt/color.h>

#include "harness/core/text.hpp"
#include "reports/commands.hpp"
#include "reports/phrases.hpp"
#include "reports/reports.hpp"

namespace snag {
namespace {

constexpr size_t most_findings_a_check = 20;

using Hue = fmt::terminal_color;

struct Pen {
  bool colour;

  [[nodiscard]] std::string operator()(Hue hue, std::string_view text) const {
    return colour ? fmt::format(fmt::fg(hue) | fmt::emphasis::bold, "{}", text) : std::string(text);
  }
  [[nodiscard]] std::string faint(std::string_view text) const {
    return colour ? fmt::format(fmt::emphasis::faint, "{}", text) : std::string(text);
  }
};

Hue hue_of(Status status) {
  return std::array{Hue::green, Hue::red, Hue::white, Hue::magenta}[static_cast<size_t>(status)];
}

std::string finding_lines(const CheckResult& check, const Finding& finding, const Pen& pen) {
  const bool is_new = finding.state == State::fresh;
  const Hue hue = finding.severity == Severity::error ? Hue::red : Hue::yellow;
  std::string text = fmt::format(
      "{}: {}: {} [{}]\n", printable(finding.source.text()),
      is_new ? pen(hue, name_of(finding.severity)) : pen(Hue::cyan, name_of(finding.state)),
      printable(finding.message), printable(check.id));
  if (!is_new) return text;
  const std::string node = finding.source.node.empty() ? "" : " in " + finding.source.node;
  return text +
         pen.faint(printable(fmt::format("    at {}{}: {}; id {}", point_text(finding.position),
                                         node, measure_text(finding), finding.id))) +
         "\n";
}

std::string check_lines(const CheckResult& check, const Pen& pen, bool verbose) {
  std::string text;
  size_t shown = 0;
  size_t hidden = 0;
  for (const Finding& finding : check.findings) {
    if (finding.state != State::fresh && !(verbose && finding.state == State::expected)) continue;
    if (shown++ < most_findings_a_check)
      text += finding_lines(check, finding, pen);
    else
      ++hidden;
  }
  if (hidden > 0)
    text += fmt::format("    and {} more from {}, in the report\n", hidden, printable(check.id));
  for (const Measurement& measurement : check.measurements) {
    if (measurement.subject.empty() || (shown == 0 && !verbose)) continue;
    text += pen.faint(printable(
                fmt::format("    {}: {}: {}{}", measurement.subject, measurement.name,
                            value_text(measurement) +
                                (measurement.budget ? ", budget " + budget_text(measurement) : ""),
                            measurement.note.empty() ? "" : "; " + measurement.note))) +
            "\n";
  }
  return text;
}

}  // namespace

std::string terminal_scene(const SceneResult& scene, bool colour, bool verbose) {
  const Pen pen{colour};
  std::map<Status, std::vector<std::string>> ids;
  for (const CheckResult& check : scene.checks) ids[check.status].push_back(check.id);
  std::vector<std::string> tally;
  if (ids.contains(Status::fail)) tally.push_back(listed(ids[Status::fail]) + " failed");
  if (ids.contains(Status::pass))
    tally.push_back(counted(ids[Status::pass].size(), "check") + " passed");
  if (ids.contains(Status::skipped))
    tally.push_back(fmt::format("{} skipped", ids[Status::skipped].size()));
  if (const std::string coverage = coverage_text(scene); !coverage.empty())
    tally.push_back(coverage);
  std::string text = fmt::format(
      "{} {}  {}\n", pen(hue_of(scene.status), fmt::format("{:5}", name_of(scene.status))),
      printable(scene.name), pen.faint(printable(fmt::format("{}", fmt::join(tally, ", ")))));
  for (const std::string& warning :
       scene.census ? scene.census->warnings : std::vector<std::string>())
    text += fmt::format("{}: {}: {}\n", printable(scene.source), pen(Hue::yellow, "warning"),
                        printable(warning));
  for (const CheckResult& check : scene.checks) text += check_lines(check, pen, verbose);
  if (!scene.reason.empty())
    text += fmt::format("{}: {}\n", pen(Hue::red, "error"), printable(scene.reason));
  return text;
}

std::string terminal_totals(const Results& results, bool colour) {
  const Hue hue = std::array{Hue::green, Hue::red, Hue::magenta}[results.exit_status()];
  std::string text;
  for (const FixedFinding& fixed : results.fixed)
    text +=
        fmt::format("{}: {}: {} [{}]\n", printable(fixed.scene), Pen{colour}(Hue::green, "fixed"),
                    printable(fixed.message), printable(fixed.check));
  for (const std::string& note : waiver_notes(results))
    text += fmt::format("{}: {}\n", Pen{colour}(Hue::yellow, "warning"), printable(note));
  return text +
         fmt::format("\n{} in {:.1f} s\n", Pen{colour}(hue, totals_text(results)), results.seconds);
}

std::string terminal_groups(const Results& results) {
  std::string text;
  for (const auto& [kind, scenes] : like_findings(results)) {
    const SceneResult& first = *scenes[0];
    text += printable(fmt::format("{}: {}", counted(scenes.size(), "seed"), kind)) + "\n    " +
            printable(reproduce_command(results, first)) + "\n";
    if (!first.shrunk.empty())
      text += printable(fmt::format("    shrunk: {}/{}", results.folder, first.shrunk)) + "\n";
  }
  return text;
}

std::string terminal_census(const std::string& source, const Census& census) {
  std::string text = fmt::format("{}\n  drawn      {}\n  collides   {}\n", printable(source),
                                 counted(census.triangles, "triangle"),
                                 counted(census.collision_triangles, "triangle"));
  if (const auto& bounds = census.bounds)
    text +=
        fmt::format("  bounds     {} to {}\n", point_text((*bounds)[0]), point_text((*bounds)[1]));
  text += fmt::format("  also       {}, {}, {}\nroles\n", counted(census.materials, "material"),
                      counted(census.cameras, "camera"), counted(census.lights, "light"));
  for (const auto& [role, count] : census.roles) {
    text += fmt::format("  {:10} {}, {}", role, counted(count.parts, "part"),
                        counted(count.triangles, "triangle"));
    const size_t by_convention = role == "start" ? 0 : count.parts - count.declared - count.guessed;
    for (const auto& [number, words] : {std::pair{count.declared, "declared"},
                                        {by_convention, "by convention"},
                                        {count.guessed, "guessed"},
                                        {count.owned, "linked to a drawn part"}})
      text += number == 0 ? "" : fmt::format("; {} {}", number, words);
    text += "\n";
  }
  text += census.left_out.empty() ? "nothing was left out\n" : "left out\n";
  for (const Census::LeftOut& item : census.left_out)
    text += printable(fmt::format("  {} ({}): {}", item.what, item.count, item.why)) + "\n";
  for (const std::string& warning : census.warnings)
    text += "warning: " + printable(warning) + "\n";
  return text;
}

}  // namespace snag
