#include "harness/scorecard/trapper.hpp"

#include <fmt/format.h>

#include "harness/core/text.hpp"
#include "harness/geometry/shapes.hpp"
#include "harness/scorecard/patch.hpp"
#include "harness/scorecard/sites.hpp"

namespace snag::scorecard {
namespace {

constexpr double easy_jump_m = 0.8;
constexpr int most_tries = 300;

class Trapper {
 public:
  Trapper(const Entry& entry, const Path& file, uint64_t seed)
      : entry_(entry),
        level_(read_level(entry, file)),
        body_(level_, Tracer::Of::body),
        floor_(level_, {entry.floor.at(0)}),  // A pit that the start does not lead to traps nobody.
        random_(stable_hash(fmt::format("traps {} {}", entry.file, seed))),
        sites_(
            body_, floor_, [](const Facet& facet) { return facet.opaque; }, random_) {}

  Copy make_copy(const Path& file, const Path& to) {
    const auto start = sites_.open();
    if (!start) return {};
    add_marker("PlayerStart", start->foot);
    write_patched(file, edits_, with_only_a_start(to));
    first_that_fits([&] { return sites_.open(); }, &Trapper::build_a_pit);
    first_that_fits([&] { return sites_.at_a_wall(); }, &Trapper::stack_crates);
    for (const char* name : {"Pickup_01", "spawn_point_02"}) {
      marker_ = name;
      first_that_fits([&] { return sites_.at_a_wall(); }, &Trapper::bury_a_marker);
    }
    write_patched(file, edits_, to);
    return {to, faults_};
  }

 private:
  template <typename Next>
  void first_that_fits(const Next& next, bool (Trapper::*plant)(const Site&)) {
    for (int i = 0; i < most_tries; ++i) {
      const std::optional<Site> site = next();
      if (!site) return;
      const auto is_near = [&](const Vec3& used) { return glm::distance(used, site->foot) < 6; };
      sites_.forget();
      if (std::ranges::none_of(used_, is_near) && (this->*plant)(*site))
        return used_.push_back(site->foot);
    }
  }

  /// A box whose X runs out from the site.
  void add_box(const std::string& name, const Site& site, const Box& box) {
    Mesh mesh = make_box(box, 0);
    mesh.transform(placement(site.foot, std::atan2(-site.out.z, site.out.x)));
    Edit& edit = edits_.emplace_back(Edit{name});
    for (size_t i = 0; i < mesh.size(); ++i) {
      edit.added.push_back(mesh.triangle(i));
      for (Vec3& corner : edit.added.back().corners) corner /= entry_.metres_per_unit();
    }
  }

  void add_block(const Site& site, const Box& box) {
    const bool collides = std::ranges::any_of(level_.parts, &Part::collides);
    add_box(fmt::format("Block{}{}", edits_.size(), collides ? "-col" : ""), site, box);
  }

  void add_marker(const std::string& name, const Vec3& foot) {
    add_box(name, {foot}, {{-0.05, 0, -0.05}, {0.05, 0.1, 0.05}});
    used_.push_back(foot);
  }

  [[nodiscard]] bool has_air_over(const Vec3& foot, double half_m, double height_m) const {
    for (int i = 0; i < 49; ++i) {
      const int row = i / 7;
      if (body_.first({foot + Vec3(i % 7 - 3, 0, row - 3) * (half_m / 3) + up * 0.1, up, height_m}))
        return false;
    }
    return true;
  }

  /// Four walls round a floor, with a step up to them from outside.
  bool build_a_pit(const Site& site) {
    const double height_m = random_.pick(std::array{1.3, 1.45, 1.6});
    if (!has_air_over(site.foot, 1.7, height_m + 3)) return false;
    const double half_m = random_.pick(std::array{0.45, 0.5, 0.6});
    const double out_m = half_m + 0.35;
    add_block(site, {{-out_m, 0, -out_m}, {-half_m, height_m, out_m}});
    add_block(site, {{half_m, 0, -out_m}, {out_m, height_m, out_m}});
    add_block(site, {{-half_m, 0, -out_m}, {half_m, height_m, -half_m}});
    add_block(site, {{-half_m, 0, half_m}, {half_m, height_m, out_m}});
    add_block(site, {{out_m, 0, -0.4}, {out_m + 0.6, easy_jump_m, 0.4}});
    faults_.push_back({.kind = "pit",
                       .setting = "movement",
                       .check = "stuck",
                       .box = box_around(site.foot, half_m),
                       .seen = site.foot,
                       .eye = site.foot + up * 3.0});
    return true;
  }

  /// Against a wall that has open sky over it and nothing behind it, in a level that is walled on
  /// nine sides of ten.
  bool stack_crates(const Site& site) {
    constexpr double tallest_m = 8;
    constexpr int headings = 40;
    const auto top = body_.first({site.foot - site.out * 0.1 + up * 100.0, -up});
    const double height_m = top ? 100 - top->distance_m : 0;
    if (height_m < 1.5 || height_m > tallest_m || top->normal.y < 0.9) return false;
    const int crates = ceil_to_int(height_m / easy_jump_m) - 1;
    for (int i = 0; i < crates; ++i) {
      const Vec3 foot = site.foot + site.out * (0.7 * i + 0.5);
      if (!has_air_over(foot, 0.45, 100) || !floor_.holds(foot + site.out * 0.8)) return false;
    }
    for (const double behind_m : {2.0, 4.0, 8.0}) {
      if (body_.first({site.foot - site.out * behind_m + up * 100.0, -up})) return false;
    }
    int open = 0;
    for (int h = 0; h < headings; ++h)
      open +=
          body_.first({used_[0] + up * 1.4, at_height(heading(2 * pi * h / headings), 0)}) ? 0 : 1;
    if (10 * open > headings) return false;
    for (int i = 0; i < crates; ++i)
      add_block(site, {{0.7 * i, 0, -0.4}, {0.7 * (i + 1), easy_jump_m * (crates - i), 0.4}});
    const Vec3 crest = site.foot + up * height_m;
    faults_.push_back({.kind = "climbable",
                       .setting = "movement",
                       .check = "escape",
                       .box = box_around(crest, 1),
                       .seen = crest,
                       .eye = crest + site.out * 5.0});
    return true;
  }

  /// Behind a wall, with no other wall or floor near enough to make a room of that.
  bool bury_a_marker(const Site& site) {
    const Vec3 foot = site.foot - site.out * 0.9;
    const Vec3 inside = site.foot - site.out * 0.02 + up * 0.5;
    const auto far_side = body_.first({inside, -site.out});
    const auto floor = body_.first({foot + up * 0.5, -up});
    if ((far_side && (far_side->distance_m < 1.5 || !far_side->behind)) ||
        (!far_side && floor && !floor->behind) || floor_.holds(foot))
      return false;
    const Vec3 place = foot + up * (marker_.starts_with("spawn") ? 0 : 0.5);
    add_marker(marker_, place);
    faults_.push_back({.kind = "buried",
                       .setting = "movement",
                       .check = "marker",
                       .box = box_around(place, 0.1),
                       .seen = place,
                       .eye = site.foot + site.out + up});
    return true;
  }

  const Entry& entry_;
  Level level_;
  Tracer body_;
  Floor floor_;
  Random random_;
  Sites sites_;
  std::string marker_;
  std::vector<Vec3> used_;
  std::vector<Edit> edits_;
  std::vector<Fault> faults_;
};

}  // namespace

Path with_only_a_start(const Path& copy) { return copy.parent_path() / "sound" / copy.filename(); }

std::vector<Copy> lay_traps(const Entry& entry, const Path& file, uint64_t seed,
                            const Path& folder) {
  const Copy copy = Trapper(entry, file, seed).make_copy(file, folder / file.filename());
  return copy.faults.empty() ? std::vector<Copy>() : std::vector{copy};
}

}  // namespace snag::scorecard
