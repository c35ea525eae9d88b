#include "harness/core/random.hpp"
#include "harness/plan/random_plan.hpp"
#include "harness/plan/shrink.hpp"
#include "harness/testing/test.hpp"

namespace snag::fixtures {
namespace {

std::string plan_refusal(const std::string& text) {
  return refusal([&] { std::ignore = plan_level(text); });
}

}  // namespace

TEST(Plan, MistakesAreRefusedWithTheirLineAndColumn) {
  EXPECT_TRUE(
      says(plan_refusal("map = '''\n###\n#E?\n'''"), "test.plan.toml:3:3: unknown character '?'"));
  EXPECT_TRUE(says(plan_refusal("map = 'E\t.'"), "test.plan.toml:1:9: a tab"));
  EXPECT_TRUE(says(plan_refusal("sqare = 2\nmap = 'E'"),
                   "test.plan.toml:1:1: unknown key 'sqare'; did you mean 'square'?"));
  EXPECT_TRUE(
      says(plan_refusal("map = 'Evv#'\nlegend.v = { kind = 'ramp' }"),
           ":1:10: expected floor at both ends of this ramp, but there is rock to its east"));
  EXPECT_TRUE(says(plan_refusal("map = 'EE'"), "expected one entrance"));
  EXPECT_TRUE(says(plan_refusal("format = 2\nmap = 'E'"), "needs a newer snag"));
  EXPECT_TRUE(says(plan_refusal("map = 'E'\nsquare = nan"), ":2:10: expected a number"));
  EXPECT_TRUE(
      says(plan_refusal(room_plan + "[[prop]]\nkind = 'vat'\nat = [0, 0]"), "but there is rock"));
  EXPECT_TRUE(
      says(plan_refusal(room_plan + "[[prop]]\nkind = 'vat'\nat = [1, 1]\nsize = [9, 2, 9]"),
           "does not fit"));
  EXPECT_TRUE(
      says(plan_refusal(room_plan + "[material.flor]\nroughness = 1"), "did you mean 'floor'?"));
  EXPECT_TRUE(says(plan_refusal(room_plan + "[[damage]]\naction = 'remove'\npart = 'floor/9,9'"),
                   "no part matches"));
}

TEST(Plan, WindowsLineEndsAByteOrderMarkAndRaggedRowsChangeNothing) {
  const Level level =
      plan_level("\xEF\xBB\xBFmap = '''\r\n#####  \r\n#E..\r\n#...#\r\n\r\n'''\r\n");
  EXPECT_EQ(level.drawn_triangles(), plan_level(room_plan).drawn_triangles());
  EXPECT_EQ(level.drawn_bounds().max, Vec3(8, 3, 6));
}

TEST(Plan, AStripTakesOverBesideARampAndNowhereElse) {
  Level level = plan_level(ramp_plan + "legend.v = { kind = 'ramp' }");
  EXPECT_EQ(std::ranges::count(level.parts, Role::edging, &Part::role), 4);
  const Mesh& strip = part_named(level, "edging/3,2/west").mesh;
  EXPECT_NEAR(strip.bounds().max.x, 6.17, 1e-6);
  EXPECT_NEAR(strip.bounds().max.y, 0.5, 1e-6);
  EXPECT_NEAR(strip.bounds().min.y, -0.75 - 0.01, 1e-6);
  EXPECT_FALSE(level.materials[part_named(level, "wall/3,2/west").mesh.materials[0]].band);
  EXPECT_TRUE(level.materials[part_named(level, "wall/2,1/north").mesh.materials[0]].band);
}

TEST(Plan, FurnitureBackedOnAnArcIsMovedClearOfIt) {
  const Level level = plan_level(
      ramp_plan +
      "legend.v = { kind = 'ramp' }\n[[prop]]\nkind = 'shelf'\nat = [1, 4]\nagainst = 'north'");
  for (const Vec3 point : std::ranges::find(level.parts, "shelf", &Part::name)->mesh.positions) {
    EXPECT_LT(glm::length(glm::min(on_ground(point) - Vec2(4, 10), 0.0)), 1.85);
  }
  EXPECT_EQ(complaints(run_all(level)), "");
}

TEST(Plan, EveryShapeOfRoomComesOutClean) {
  for (const char* map : {"E", "Eo", "o", "E.\n#.", "Eaa\nbbb", "E..\n.b.\n...", "E...\n.su.\n....",
                          "Euu\n.vu\n.uu", "E.#\nDD#\n..#", "Esu"})
    EXPECT_EQ(complaints(run_all(
                  plan_level(std::string("curved_corners = true\nmap = '''\n") + map + R"('''
      [legend]
      o = { round = true }
      a = { floor = 0.3 }
      b = { floor = -0.05 }
      u = { floor = -1 }
      v = { kind = "ramp", runs = "east-west" }
      s = { kind = "stair", runs = "east-west" }
      D = { kind = "door", sign = "Women" })"))),
              "")
        << map;
}

TEST(Plan, RandomPlansComeOutClean) {
  for (uint64_t seed = 0; seed < 12; ++seed)
    EXPECT_EQ(complaints(run_all(plan_level(random_plan(seed)))), "") << "seed " << seed;
}

TEST(Plan, AnyScribbleThatIsAcceptedIsSealedAndEdged) {
  Random random(7);
  for (int built = 0; built < 60;) {
    std::string map;
    for (int i = 0; i < 16; ++i)
      map += random.pick(std::string("###....aabbcoovsD")) + std::string(i % 4 == 3 ? "\n" : "");
    const std::string text = "map = '''\n" + map + R"('''
      [legend]
      a = { floor = 0.25 }
      b = { floor = -1.2 }
      c = { floor = -0.6, round = true }
      o = { round = true }
      v = { kind = "ramp" }
      s = { kind = "stair" }
      D = { kind = "door" })";
    if (plan_refusal(text) != "(accepted)") continue;
    ++built;
    const Level level = plan_level(text);
    for (const char* id : {"sky", "edging", "strip-over-floor", "z-fighting", "collision"})
      EXPECT_EQ(against(id, level), "") << map;
  }
}

TEST(Plan, AGlyphThatTheFontLacksIsReported) {
  const Level level =
      plan_level(room_plan + "[[sign]]\nwords = 'Exit 出'\nat = [1, 1]\nagainst = 'north'");
  ASSERT_EQ(level.warnings.size(), 1U);
  EXPECT_TRUE(says(level.warnings[0], "no glyph for '出'"));
}

TEST(Plan, APlanCanAddASignThemeAndEqualSignsShareAFace) {
  const std::string sign = "[[sign]]\nwords = 'Men'\ntheme = 'slate'\nagainst = 'north'\n";
  Level level = plan_level(room_plan + "sign_theme.slate = { like = 'meat', thickness = 0.03 }\n" +
                           sign + "at = [1, 1]\n" + sign + "at = [2, 1]");
  const Mesh& first = part_named(level, "sign/1,1/slate/Men").mesh;
  EXPECT_NEAR(first.bounds().size().z, 0.0304, 1e-6);
  EXPECT_EQ(first.materials, part_named(level, "sign/2,1/slate/Men").mesh.materials);
}

TEST(Shrink, KeepsOnlyWhatTheFailureNeeds) {
  const auto has_a_ramp = [](const std::string& text) {
    return plan_refusal(text) == "(accepted)" &&
           std::ranges::count(plan_level(text).parts, "ramp", &Part::kind) > 0;
  };
  const std::string smallest = shrink_plan(
      ramp_plan + "legend.v = { kind = 'ramp' }\n[[prop]]\nkind = 'crate'\nat = [2, 1]\n",
      has_a_ramp);
  EXPECT_EQ(smallest,
            "map = '''\n.\nv\no\n'''\nlegend.o = { floor = -1.5, round = true }\nlegend.v = { kind "
            "= 'ramp' }\n");
}

}  // namespace snag::fixtures
