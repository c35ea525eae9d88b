#include "harness/testing/project.hpp"

namespace snag::fixtures {

TEST(Plugin, OneOfAnotherVersionIsRefusedByName) {
  const Project project;
  project.write("old.cpp", "extern \"C\" int snag_plugin_version() { return 0; }");
  project.write("snag.toml", "plugins = ['old.so']");
  project.write("a.plan.toml", room_plan);
  EXPECT_TRUE(says(project.expect(2, "c++ -shared -fPIC old.cpp -o old.so && snag check ."),
                   "old.so: this plug-in is of version 0"));
}

TEST(Plugin, ACheckThatCrashesOrHangsIsAnErrorAndTheRestStillRun) {
  const Project project;
  project.write("bad.cpp", R"(#include <unistd.h>
    #include "harness/check/plugin.hpp"
    SNAG_PLUGIN({.id = "crash", .run = [](auto&, auto&) -> snag::Outcome { abort(); }},
                {.id = "hang", .run = [](auto&, auto&) -> snag::Outcome { for (;;) pause(); }}))");
  project.write("snag.toml", "plugins = ['bad.so']");
  project.write("a.plan.toml", room_plan);
  project.expect(
      2, "c++ -std=c++20 -shared -fPIC -I'" + source_folder().string() +
             "' bad.cpp -o bad.so && snag check . --only sky,crash,hang --timeout 3 --no-pictures");
  const auto checks = project.results().scenes.at(0).checks;
  ASSERT_EQ(checks.size(), 3U);
  EXPECT_EQ(checks[0].status, Status::pass);
  EXPECT_TRUE(says(checks[1].reason, "crashed"));
  EXPECT_TRUE(says(checks[2].reason, "ran past 3 s"));
}

TEST(Interrupt, LeavesNoResultAndNoChildProcess) {
  const Project project;
  project.write("make", "echo $$ > pid; exec sleep 60");
  project.expect(
      0,
      "set -m; snag sweep --seeds 0..0 -- sh make {out} & until [ -s pid ]; do sleep 0.05; "
      "done; kill -INT $!; wait $!; "
      "for i in $(seq 100); do grep -qs 'S (sleeping)' /proc/$(cat pid)/status || exit "
      "0; sleep 0.05; done; exit 1");
  EXPECT_FALSE(project.has("snag-report/results.json"));
}

TEST(Install, HoldsNoImageAndBuildsTheManualsPlugin) {
  const Project project;
  const std::string source = "'" + source_folder().string() + "'";
  project.expect(0, "meson install -C '" + program().parent_path().string() +
                        "' --no-rebuild --quiet --destdir \"$PWD/.root\"");
  EXPECT_EQ(project.expect(
                0, "find .root -iregex '.*\\.\\(png\\|jpe?g\\|webp\\|tga\\|bmp\\|ktx2?\\|dds\\)'"),
            "");
  project.write("snag.toml", "plugins = ['flaps.so']\n[checks.flap-up]\nleast_rise = 0.05");
  const auto flap = [](const std::string& turn) {
    return "[[part]]\nshape = 'box'\nname = 'flap'\nsize = [0.2, 0.4, 0.04]\nat = [0, 1, "
           "0]\noffset = [0, 0.2, 0]\nmaterial = 'wood'\nrotate = [" +
           turn +
           ", 0, 0]\n"
           "[[part]]\nshape = 'rod'\nname = 'hinge'\nsize = [1, 0.02, 0.02]\nat = [0, 1, "
           "0]\nmaterial = 'metal'";
  };
  project.write("up.plan.toml", flap("-30"));
  project.write("down.plan.toml", flap("170"));
  const std::string installed =
      "PATH=$(dirname \"$(find \"$PWD/.root\" -type f -path '*/bin/snag')\"):$PATH; ";
  project.expect(
      0, "c++ -std=c++20 -shared -fPIC $(pkg-config --cflags \"$(find .root -name snag.pc)\") " +
             source + "/docs/flaps.cpp -o flaps.so");
  project.expect(0, installed + "snag check up.plan.toml --only flap-up");
  EXPECT_TRUE(
      says(project.expect(1, installed + "snag check down.plan.toml --only flap-up --no-pictures"),
           "flap hangs downwards"));
  EXPECT_TRUE(says(project.expect(0, installed + "snag explain flap-up"), "least_rise"));
}

}  // namespace snag::fixtures
