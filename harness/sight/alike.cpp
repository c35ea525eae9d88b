#include "harness/sight/alike.hpp"

#include <map>

namespace snag {
namespace {

/// What makes small cracks alike, if they can have one cause. Two meshes whose borders were rounded
/// apart have hairlines and chinks all along them; a kit's piece that is a millimetre short leaves
/// the same one wherever it is used.
std::optional<std::tuple<const Part*, const Part*, int>> cause_of(const Hole& hole) {
  constexpr double hairline_m = 0.01;
  constexpr size_t most_in_two_pieces = 1000;  // Triangles; a terrain is no piece of a kit.
  if (hole.kind != Hole::Kind::crack || hole.parts.size() < 2) return std::nullopt;
  if (hole.certain && hole.width_m < 0.0015 && hole.length_m < 1 &&
      hole.parts[0]->mesh.size() + hole.parts[1]->mesh.size() < most_in_two_pieces)
    return {{nullptr, nullptr, round_to_int(hole.width_m * 2e4)}};
  if (hole.parts.size() > 2 || (hole.width_m > hairline_m && hole.length_m > widest_crack_m))
    return std::nullopt;
  return {{std::min(hole.parts[0], hole.parts[1]), std::max(hole.parts[0], hole.parts[1]), 0}};
}

/// Makes one hole stand for all that are alike, if there are enough to show one cause.
void add_as_one(std::vector<Hole> alike, std::vector<Hole>& out) {
  constexpr size_t fewest = 3;
  if (alike.size() < fewest) {
    std::ranges::move(alike, std::back_inserter(out));
    return;
  }
  // Between those of one size the place decides, so that a change elsewhere does not move it.
  const auto largest = std::ranges::max_element(alike, {}, [](const Hole& hole) {
    const double area_m2 = hole.doorway ? 0 : hole.width_m * hole.length_m;
    return std::pair(hole.rough ? hole.floor_share : std::round(area_m2 * 1e5),
                     glm::dot(hole.position, Vec3(0.9, 0.4, 0.2)));
  });
  out.push_back(*largest);
  alike.erase(largest);
  for (const Hole& other : alike) out.back().others.push_back(other.position);
}

/// A room of a kit that is checked alone has one doorway on each side, and nothing beyond any.
bool are_one_doorway(const Hole& a, const Hole& b) {
  constexpr double slack_m = 0.02;
  return std::abs(a.width_m - b.width_m) < slack_m && std::abs(a.length_m - b.length_m) < slack_m &&
         a.may_be_meant == b.may_be_meant && a.past_rock == b.past_rock;
}

}  // namespace

std::vector<Hole> with_the_alike_joined(std::vector<Hole> holes) {
  std::map<std::tuple<const Part*, const Part*, int>, std::vector<Hole>> seams;
  std::vector<std::vector<Hole>> doorways;
  std::vector<Hole> shapeless;  // Nothing tells one from another, and one lost block leaves dozens.
  std::vector<Hole> result;
  for (Hole& hole : holes) {
    if (hole.doorway) {
      const auto same = std::ranges::find_if(
          doorways, [&](const auto& alike) { return are_one_doorway(alike[0], hole); });
      (same == doorways.end() ? doorways.emplace_back() : *same).push_back(std::move(hole));
      continue;
    }
    const auto cause = cause_of(hole);
    const bool is_shapeless = hole.rough && hole.kind == Hole::Kind::gap;
    (cause ? seams[*cause] : is_shapeless ? shapeless : result).push_back(std::move(hole));
  }
  for (auto& [cause, cracks] : seams) add_as_one(std::move(cracks), result);
  add_as_one(std::move(shapeless), result);
  for (auto& alike : doorways) add_as_one(std::move(alike), result);
  return result;
}

}  // namespace snag
