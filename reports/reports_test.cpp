#include "reports/reports.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "harness/testing/project.hpp"
#include "reports/commands.hpp"
#include "reports/phrases.hpp"

namespace snag::fixtures {
namespace {

const std::string hostile = "<script>alert(1)</script>\"'&[x](y)|\x1b[2J\xff";

Results sample_results(size_t scenes, size_t findings) {
  Results results{.folder = "out"};
  for (size_t s = 0; s < scenes; ++s) {
    CheckResult check{.id = s % 2 == 0 ? "sky" : "edging",
                      .status = Status::fail,
                      .samples = 9,
                      .sample_noun = "ray"};
    for (size_t f = 0; f < findings; ++f)
      check.findings.push_back({.id = std::to_string(f),
                                .state = f == 1 ? State::waived : State::fresh,
                                .message = "a hole",
                                .position = {static_cast<double>(f), 0, 0},
                                .source = {"a b.plan.toml", 3, 4},
                                .pin = Pin()});
    check.figures = {{"heat.png", "shot 1", "before.png", "after.png", 1}};
    results.scenes.push_back({.name = fmt::format("scene{}", s),
                              .source = "a b.plan.toml",
                              .status = Status::fail,
                              .checks = {check},
                              .floor_plans = {{"floor.png", "plan"}},
                              .command = "snag check x",
                              .order = s});
  }
  return results;
}

}  // namespace

TEST(Reports, UsersTextStaysTextInEveryOne) {
  Results results = sample_results(1, 1);
  results.scenes[0].name = results.scenes[0].checks[0].findings[0].message =
      results.scenes[0].command = hostile;
  for (const std::string& report :
       {html_report(results), junit_report(results), markdown_report(results)})
    EXPECT_EQ(report.find("<script>alert"), std::string::npos);
  EXPECT_EQ(markdown_report(results).find("[x](y)"), std::string::npos);
  for (const std::string& report : {terminal_scene(results.scenes[0], false), junit_report(results),
                                    html_report(results), sarif_report(results), to_json(results)})
    EXPECT_EQ(report.find_first_of("\x1b\xff"), std::string::npos);
}

TEST(Reports, TheTerminalSpeaksAsACompilerDoesAndSarifHasTheLine) {
  const Results results = sample_results(1, 1);
  EXPECT_TRUE(
      says(terminal_scene(results.scenes[0], false), "a b.plan.toml:3:4: error: a hole [sky]\n"));
  EXPECT_TRUE(says(sarif_report(results), R"("uri": "a%20b.plan.toml")"));
  EXPECT_TRUE(says(sarif_report(results), R"("startLine": 3)"));
}

TEST(Reports, XmlGetsNoCharacterThatItCannotHold) {
  Results results = sample_results(1, 1);
  results.scenes[0].name = results.scenes[0].checks[0].findings[0].message =
      "é\xEF\xBF\xBE\xEF\xBF\xBF\xED\xA0\x80";
  const std::string xml = junit_report(results);
  EXPECT_TRUE(says(xml, "é\\ufffe\\uffff"));
  for (const char* banned : {"\xEF\xBF\xBE", "\xEF\xBF\xBF", "\xED\xA0"})
    EXPECT_EQ(xml.find(banned), std::string::npos);
}

TEST(Reports, SarifHasWhatGitHubRequiresAndOnlyNewFindings) {
  Results results = sample_results(1, 4);
  auto& findings = results.scenes[0].checks[0].findings;
  findings[2].state = State::known;
  findings[3].source = {"./b.glb"};
  results.summaries = {{"sky", "No holes"}, {"terse", ""}};
  results.explanations = {{"sky", std::string(2000, 'a') + "\n\nMore."}};
  const auto run_of = [&] { return nlohmann::json::parse(sarif_report(results)).at("runs").at(0); };
  const auto run = run_of();
  for (const auto& rule : run.at("tool").at("driver").at("rules")) {
    for (const char* key : {"shortDescription", "fullDescription", "help"})
      EXPECT_NE(rule.at(key).at("text"), "");
    EXPECT_LE(rule.at("fullDescription").at("text").get<std::string>().size(), 1024U);
  }
  const auto& alerts = run.at("results");
  ASSERT_EQ(alerts.size(), 2U);
  EXPECT_EQ(alerts[1].at("locations").at(0).at("physicalLocation"),
            nlohmann::json::parse(R"({"artifactLocation": {"uri": "b.glb"},
      "region": {"startLine": 1, "startColumn": 1, "endLine": 1, "endColumn": 2}})"));
  const auto fingerprint = [](const nlohmann::json& alert) {
    return alert.at("partialFingerprints").at("primaryLocationLineHash");
  };
  EXPECT_NE(fingerprint(alerts[0]), fingerprint(alerts[1]));
  results.scenes[0].name = "named for another run";
  findings[0].source.line += 10;
  EXPECT_EQ(fingerprint(run_of().at("results").at(0)), fingerprint(alerts[0]));
}

TEST(Reports, ResultsReadBackWholeAndAnEarlierRunGivesNewFixedAndATrend) {
  Results results = sample_results(2, 2);
  EXPECT_EQ(to_json(results_from_json(to_json(results), "r")), to_json(results));
  hold_against(results, sample_results(1, 3));
  EXPECT_EQ(results.fixed.size(), 1U);
  EXPECT_FALSE(results.scenes[0].checks[0].findings[0].introduced);
  EXPECT_TRUE(results.scenes[1].checks[0].findings[0].introduced);
  EXPECT_TRUE(says(html_report(results), "Findings: 4, from 3"));
}

TEST(Reports, OnlyWhatWasLookedForIsFixedAndALostSceneIsNews) {
  Results results = sample_results(3, 1);
  Results earlier = results;
  earlier.scenes[2].checks[0].findings[0].severity = Severity::warning;
  results.scenes[0].checks = {};
  results.scenes[0].status = Status::error;
  results.scenes[1].checks[0] = {"edging", Status::skipped};
  hold_against(results, earlier);
  EXPECT_TRUE(
      says(terminal_totals(results, false), "1 introduced, 0 fixed, 1 scene newly unchecked"));
  hold_against(results, Results(results));
  EXPECT_FALSE(results.scenes[0].newly_unchecked);
}

TEST(Reports, AMeasureShowsWhyItFails) {
  EXPECT_EQ(measure_text({.measured = 0.00100004, .limit = 0.001, .unit = "m"}),
            "measured 0.00100004 m, limit 0.001 m");
  EXPECT_TRUE(says(
      measure_text(
          {.measured = 0.001, .limit = 0.001, .unit = "m", .details = {{"fails_from", 0.00085}}}),
      "so 0.00085 m fails"));
  EXPECT_EQ(measure_text({.measured = 1, .unit = "parts"}), "measured 1 part, limit 0 parts");
}

TEST(Reports, APassIsOneLineUnlessMoreIsAskedFor) {
  SceneResult scene = sample_results(1, 1).scenes[0];
  scene.checks[0].findings[0].state = State::expected;
  scene.checks[0].measurements = {{"oak", "share of the frame", 12, "%", {}, "", 75}};
  EXPECT_EQ(std::ranges::count(terminal_scene(scene, false), '\n'), 1);
  EXPECT_TRUE(says(terminal_scene(scene, false, true), "expected: a hole"));
  EXPECT_TRUE(says(terminal_scene(scene, false, true), "12 %, budget 75 %"));
}

TEST(Reports, ASweepIsReproducedElsewhereWithItsGeneratorLast) {
  EXPECT_EQ(
      reproduce_command({.folder = "a b"}, {.command = "snag sweep --seeds 1..1 -- gen {out}"}),
      "snag sweep --seeds 1..1 --out 'a b/reproduce' -- gen {out}");
}

}  // namespace snag::fixtures
