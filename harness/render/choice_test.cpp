#include "harness/render/choice.hpp"

#include "harness/core/random.hpp"
#include "harness/render/studio.hpp"
#include "harness/render/tour.hpp"
#include "harness/testing/project.hpp"

namespace snag::fixtures {
namespace {

/// Where the cameras of a level's tour are, and the lamps and contact shadows of each shot.
std::vector<Vec3> choices_in(const Level& level, std::vector<Camera> cameras = {}) {
  const Survey survey(level);
  const Studio studio(survey);
  if (cameras.empty()) cameras = tour_of(survey);
  std::vector<Vec3> choices;
  for (const Camera& camera : cameras) {
    choices.insert(choices.end(), {level.space.to_file(camera.position), camera.forward});
    const Frame frame = studio.frame_for(camera);
    for (const Light& light : frame.lights)
      choices.push_back(light.direction.value_or(level.space.to_file(light.position)));
    for (const Contact& contact : frame.contacts)
      choices.insert(choices.end(), {level.space.to_file(at_height(contact.centre, contact.base_y)),
                                     at_height(contact.axis, 0)});
  }
  return choices;
}

testing::AssertionResult same_choices(const std::vector<Vec3>& a, const std::vector<Vec3>& b) {
  for (size_t i = 0; i < std::min(a.size(), b.size()); ++i) {
    if (glm::distance(a[i], b[i]) > 1e-3)
      return testing::AssertionFailure() << "choice " << i << " differs";
  }
  return a.size() == b.size() ? testing::AssertionSuccess()
                              : testing::AssertionFailure() << "their numbers differ";
}

/// As another exporter might write it: in another order, and with other rounding.
Level nudged_and_reordered(Level level, uint64_t seed) {
  Random random(seed);
  const auto nudge = [&] {
    return Vec3(random.between(-1, 1), random.between(-1, 1), random.between(-1, 1)) * 2e-6;
  };
  const auto shuffle = [&](auto& items) {
    for (int i = static_cast<int>(items.size()) - 1; i > 0; --i)
      std::swap(items[i], items[random.whole(0, i)]);
  };
  const Mat4 shift = placement(nudge());
  for (Part& part : level.parts) {
    part.mesh.transform(shift);
    part.owner.reset();
  }
  for (Light& light : level.lights) light.position += nudge();
  if (level.start) *level.start += nudge();
  shuffle(level.parts);
  shuffle(level.lights);
  return level;
}

/// A square hall in which every lamp, crate and view has its mirror images.
Level symmetric_hall() {
  Level level = empty_level();
  level.parts = room_parts({{-6, 0, -6}, {6, 3, 6}});
  level.start = Vec3(0);
  for (int x = -4; x <= 4; ++x) {
    for (int z = -4; z <= 4; ++z) {
      level.lights.push_back({.position = {x, 2.5, z}});
      if (x % 2 == 0 && z % 2 == 0 && (x != 0 || z != 0))
        add_box(level, "crate", {{x - 0.2, 0, z - 0.2}, {x + 0.2, 0.4, z + 0.2}});
    }
  }
  return level;
}

}  // namespace

TEST(Choice, ATieGoesByPlaceAndAClearLeadByMerit) {
  EXPECT_EQ(best_of<int>({{1 + 1e-9, {0, 0, 0}, 1}, {1, {1, 0, 0}, 2}, {1.01, {-1, 0, 0}, 3}}, 5),
            (std::vector{3, 2, 1}));
}

TEST(Choice, NoneHangsOnRoundingOrOnOrder) {
  const std::vector<Camera> down_the_middle{camera_towards("", {0, 1.6, 0}, {5, 1.6, 0}),
                                            camera_towards("", {-5, 1.6, -5}, {0, 1.6, 0})};
  const std::vector<std::pair<Level, std::vector<Camera>>> scenes{
      {symmetric_hall(), down_the_middle},
      {symmetric_hall(), {}},
      {plan_level(ramp_plan + "legend.v = { kind = 'ramp' }"), {}},
      {plan_level(read_file(source_folder() / "scenes/works.plan.toml")), {}}};
  for (const auto& [level, cameras] : scenes) {
    const auto first = choices_in(level, cameras);
    for (uint64_t seed = 1; seed <= 4; ++seed)
      EXPECT_TRUE(same_choices(first, choices_in(nudged_and_reordered(level, seed), cameras)))
          << level.parts.size() << " parts, seed " << seed;
  }
}

TEST(Choice, NoneFlipsBecauseSomethingFarOffMovedTheLevelsBounds) {
  const auto with_rock_at = [](double x) {
    Level level = symmetric_hall();
    add_box(level, "rock", {{x, -1.3, x}, {x + 0.5, -0.8, x + 0.5}}, Role::structure);
    // An importer centres a level on its bounds.
    const Vec3 centre = level.drawn_bounds().centre();
    for (Part& part : level.parts) part.mesh.transform(placement(-centre));
    for (Light& light : level.lights) light.position -= centre;
    level.start = -centre;
    level.space.origin_m = centre;
    return choices_in(level);
  };
  const auto first = with_rock_at(-20);
  for (const double x : {-20.03, -31.77, 25.41})
    EXPECT_TRUE(same_choices(first, with_rock_at(x))) << x;
}

TEST(Choice, AnUnknownInstructionSetIsRefused) {
  const Project project;
  project.write("a.plan.toml", room_plan);
  EXPECT_TRUE(says(project.expect(2, "SNAG_EMBREE_ISA=avx3 snag check . --no-pictures"),
                   "SNAG_EMBREE_ISA: did you mean"));
}

}  // namespace snag::fixtures
