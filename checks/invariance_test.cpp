#include <glm/ext/matrix_transform.hpp>

#include "harness/core/random.hpp"
#include "harness/plan/random_plan.hpp"
#include "harness/testing/test.hpp"

namespace snag::fixtures {
namespace {

/// How many findings each check gives.
std::map<std::string, size_t> tally(const SceneResult& scene) {
  std::map<std::string, size_t> counts;
  for (const CheckResult& check : scene.checks) {
    if (!check.findings.empty() || check.status == Status::error)
      counts[check.id] = check.findings.size();
  }
  return counts;
}

void expect_same_verdicts(const Level& level, uint64_t seed, const std::string& name) {
  Random random(seed);
  const auto expected = tally(run_all(level));
  const Mat4 moved =
      placement({random.between(-90, 90), random.between(-20, 20), random.between(-90, 90)});
  const Mat4 turned = placement(Vec3(0), random.between(0, 2 * pi));
  for (const Mat4& change : {moved, moved * turned, glm::scale(turned, Vec3(-1, 1, 1))}) {
    const SceneResult changed = run_all(transformed(level, change));
    EXPECT_EQ(tally(changed), expected) << name << ": " << complaints(changed);
  }
}

}  // namespace

TEST(Invariance, SoundPlansStayCleanWhenMovedTurnedOrMirrored) {
  for (uint64_t seed = 1; seed <= 8; ++seed)
    expect_same_verdicts(plan_level(random_plan(seed, 2, 1)), seed, std::to_string(seed));
}

TEST(Invariance, FaultyScenesKeepTheirFindingsWhenMovedTurnedOrMirrored) {
  for (const Path& file : std::filesystem::directory_iterator(source_folder() / "scenes/faulty")) {
    const std::string text = read_file(file);
    // Shaders are timed, and a shot's camera is not moved with the parts.
    if (text.find("shader") == std::string::npos && text.find("[[shot]]") == std::string::npos)
      expect_same_verdicts(plan_level(text), text.size(), file.filename());
  }
}

}  // namespace snag::fixtures
