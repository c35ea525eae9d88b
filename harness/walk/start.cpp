#include "harness/walk/floors.hpp"

namespace snag {
namespace {

/// The first region whose merit is as good as the best. Regions come in the order of their places,
/// so that between twin rooms neither rounding nor the order of the file decides.
std::optional<uint32_t> best_of(size_t count, const std::function<double(uint32_t)>& merit) {
  constexpr double as_good = 0.95;
  std::vector<double> merits(count);
  for (uint32_t id = 0; id < count; ++id) merits[id] = merit(id);
  const double best = count == 0 ? 0 : std::ranges::max(merits);
  if (best <= 0) return std::nullopt;
  return std::ranges::find_if(merits, [&](double own) { return own >= as_good * best; }) -
         merits.begin();
}

/// The broad floor of a region that is nearest its middle.
uint32_t middle_of(const Walkable& walkable, uint32_t id) {
  const auto for_each_stand = [&](const auto& visit) {
    walkable.for_each([&](uint32_t tread, size_t cell) {
      if (walkable.region_of[tread] == id && walkable.is_broad(tread))
        visit(tread, walkable.stand(tread, cell).position);
    });
  };
  Vec3 sum{0};
  double count = 0;
  for_each_stand([&](uint32_t /*tread*/, const Vec3& position) {
    sum += position;
    ++count;
  });
  // The odd offset keeps the middle of a regular room from lying between two cells.
  const Vec3 middle = sum / count + Vec3(0.013, 0, 0.007);
  std::pair<double, uint32_t> best{infinity, 0};
  for_each_stand([&](uint32_t tread, const Vec3& position) {
    best = std::min(best, {glm::distance(position, middle), tread});
  });
  return best.second;
}

/// The tread under `start`, or under a point a stride away that can be seen from it.
std::optional<uint32_t> tread_under(const Level& level, const Walkable& walkable,
                                    const RayScene& drawn, const Vec3& start) {
  const Vec3 lifted = start + up * level.player.step_m;
  const auto below = drawn.first_shown({lifted, -up});
  for (const double low_y : {(below ? below->position.y : start.y) - 0.5, -infinity}) {
    const auto tread = walkable.nearest(on_ground(start), 1, low_y, lifted.y + 0.05);
    if (tread && !drawn.first_hit(ray_between(lifted, walkable.stand(*tread).eye(1)), is_structure))
      return tread;
  }
  return std::nullopt;
}

/// Weighs the floors against each other.
class Candidates {
 public:
  Candidates(const Level& level, const Walkable& walkable, const std::vector<Site>& sites,
             const RayScene& drawn)
      : level_(level),
        walkable_(walkable),
        sites_(sites),
        drawn_(drawn),
        detail_(detail_round(walkable, drawn, 1)) {}

  /// The floor that is most built round, and large.
  [[nodiscard]] std::optional<uint32_t> main_floor() const {
    const std::vector<bool> furnished = furnished_shells();
    return best_of(sites_.size(), [&](uint32_t id) {
      if (!sites_[id].is_floor() && !furnished[id]) return 0.0;
      return (1 + detail_[id]) * std::sqrt(area_m2(id));
    });
  }

  /// The inside of a level whose faces all point outwards. From within, that is no different from
  /// a block; what tells is that nothing is built on its outside, and that it is no plain slab.
  [[nodiscard]] std::optional<uint32_t> inverted_floor() const {
    const auto inside = best_of(sites_.size(), [&](uint32_t id) {
      return sites_[id].place == Place::solid && sites_[id].behind_one_sided ? area_m2(id) : 0;
    });
    const auto outside = main_floor();
    if (!inside || !outside) return inside;
    const double within = detail_round(walkable_, drawn_, -1)[*inside];
    if (!rivals(*inside, *outside) || within <= 4 * detail_[*outside]) return std::nullopt;
    const double height_m = walkable_.regions[*inside].samples.at(0).headroom_m;
    const bool is_one_part = std::ranges::count_if(level_.parts, &Part::drawn) == 1;
    constexpr double a_boxs_detail = 8;  // Two triangles a side.
    const bool is_slab = within <= a_boxs_detail && std::sqrt(area_m2(*inside)) > 3 * height_m;
    return is_one_part && is_slab ? std::nullopt : inside;
  }

  /// Whether the inside of something is the level itself, and not a pier or a wall within it.
  [[nodiscard]] bool is_the_level(uint32_t inside) const {
    const auto outside = main_floor();
    return !outside || (rivals(inside, *outside) && sites_[*outside].place != Place::room);
  }

 private:
  [[nodiscard]] double area_m2(uint32_t id) const { return walkable_.regions[id].area_m2; }

  /// A level's own floor is about as large as its roof.
  [[nodiscard]] bool rivals(uint32_t inside, uint32_t outside) const {
    return area_m2(inside) >= 0.4 * area_m2(outside);
  }

  /// A closed double-sided shell is a room, not a block, if furniture stands on its floor.
  [[nodiscard]] std::vector<bool> furnished_shells() const {
    std::vector<bool> furnished(sites_.size());
    for (const Part& part : level_.parts) {
      if (part.role != Role::prop) continue;
      const Box box = part.mesh.bounds();
      const auto tread =
          walkable_.nearest(on_ground(box.centre()), glm::length(box.size()) / 2 + 0.5,
                            box.min.y - 0.1, box.min.y + 0.1);
      if (!tread) continue;
      const uint32_t id = walkable_.region_of[*tread];
      const Ray across = ray_between(walkable_.stand(*tread).eye(1), box.centre());
      if (sites_[id].place == Place::solid && !sites_[id].behind_one_sided &&
          !drawn_.first_hit(across, is_structure))
        furnished[id] = true;
    }
    return furnished;
  }

  const Level& level_;
  const Walkable& walkable_;
  const std::vector<Site>& sites_;
  const RayScene& drawn_;
  std::vector<double> detail_;
};

}  // namespace

std::vector<double> detail_round(const Walkable& walkable, const RayScene& drawn, double side) {
  constexpr size_t most_faces = 200'000;
  constexpr double out_m = 0.5;
  constexpr double knee_m = 0.3;  // What is lower is the relief of the floor itself.
  constexpr double highest_m = 3;
  using Mark = std::array<int, 5>;
  const auto faces = drawn.faces();
  const size_t stride = faces.size() / most_faces + 1;
  auto marks = parallel_gather<Mark>(faces.size() / stride, [&](size_t i, std::vector<Mark>& out) {
    const Triangle triangle = faces[i * stride].triangle();
    const Vec3 normal = triangle.normal() * side;
    if (!is_steep(normal)) return;
    const Vec2 place = on_ground(triangle.centre() + normal * out_m);
    const Box box = triangle.bounds();
    walkable.for_each_over(place, [&](uint32_t tread, size_t cell) {
      const Stand stand = walkable.stand(tread, cell);
      const double ceiling_y = stand.position.y + std::min(highest_m, stand.headroom_m);
      if (box.max.y > stand.position.y + knee_m && box.min.y < ceiling_y - 0.2)
        out.push_back({static_cast<int>(walkable.region_of[tread]), floor_to_int(place.x + 0.37),
                       floor_to_int(place.y + 0.37), round_to_int(normal.x * 0.9),
                       round_to_int(normal.z * 0.9)});
    });
  });
  std::ranges::sort(marks);
  marks.erase(std::unique(marks.begin(), marks.end()), marks.end());
  std::vector<double> detail(walkable.regions.size());
  for (const Mark& mark : marks) ++detail[mark[0]];
  return detail;
}

Spawn find_spawn(const Level& level, const Walkable& walkable, const RayScene& drawn,
                 const Vec3& place) {
  const auto tread = tread_under(level, walkable, drawn, place);
  if (Space(drawn).at(place + up * level.player.step_m) == Place::solid)
    return {Start::Origin::buried, tread};
  return {tread ? Start::Origin::given : Start::Origin::floorless, tread};
}

Start find_start(const Level& level, const Walkable& walkable, const std::vector<Site>& sites,
                 const RayScene& drawn) {
  using enum Start::Origin;
  Start start;
  const Lazy<Candidates> lazy;
  const auto candidates = [&]() -> const Candidates& {
    return lazy.get([&] { return Candidates(level, walkable, sites, drawn); });
  };
  if (level.start) {
    const auto [origin, tread] = find_spawn(level, walkable, drawn, *level.start);
    start.origin = origin;
    if (origin == buried && tread && candidates().is_the_level(walkable.region_of[*tread]))
      start = {.origin = given, .inside_out = sites[walkable.region_of[*tread]].behind_one_sided};
    if (start.origin == given && tread) start.treads.push_back(*tread);
  }
  for (const Feature& feature : level.features) {
    if (feature.kind != Feature::Kind::start) continue;
    const auto [origin, tread] = find_spawn(level, walkable, drawn, feature.position);
    if (origin == given && tread) start.treads.push_back(*tread);
  }
  if (start.treads.empty()) {
    auto region = candidates().inverted_floor();
    start.inside_out = region.has_value();
    if (!region) region = candidates().main_floor();
    if (region) start.treads.push_back(middle_of(walkable, *region));
  }
  if (!start.treads.empty()) start.stand = walkable.stand(start.treads[0]);
  return start;
}

}  // namespace snag
