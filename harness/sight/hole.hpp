#pragma once

#include "harness/sight/leak.hpp"

namespace snag {

/// Anything up to a spread hand is a crack; what is wider is a hole.
inline constexpr double widest_crack_m = 0.25;

/// Somewhere that the level's surface is not whole, or one flat piece of such a place.
struct Hole {
  enum class Kind {
    crack,
    missing,  ///< The faces round it end in open edges, or its collision still stands.
    gap,      ///< Between blocks that are whole themselves.
    flipped,
    glazed,  ///< Faces fill it, but they are see-through.
  };

  Kind kind = Kind::missing;
  std::vector<Triangle> span;  ///< What would close it; for a crack, what runs along its middle.
  double reach_m = 0;          ///< From `span` to the sides of the hole, and a little more.
  Vec3 position{0};
  double width_m = 0;
  double length_m = 0;
  std::vector<const Part*> parts;      ///< The one at fault first, then those round it.
  const Material* material = nullptr;  ///< Of a glazed one.
  const Face* lip = nullptr;           ///< Of a crack that was found along an open edge.
  Ray sight_line;                      ///< From an eye, through it.
  std::optional<Vec3> best_eye;        ///< For a picture of it.
  bool torn = false;  ///< It was found from an open edge, not from the corner of a block.
  /// Open edges go all round it, or face each other across it: the surface was once whole there.
  bool certain = false;
  bool rough = false;  ///< It marks where a line of sight left the level, and has no shape.
  bool seen = true;    ///< A piece that is not only adds to the size of one that is.
  bool shows_void = true;
  bool past_rock = false;     ///< Rock stands in it.
  bool may_be_meant = false;  ///< As a window on to nothing may be.
  bool doorway = false;       ///< It was built, with a frame round it.
  std::vector<Vec3> others;   ///< The places of those that are like it, which it stands for.
  double floor_share = 0;     ///< Of the spots that see through it.

  [[nodiscard]] Box bounds() const;
  [[nodiscard]] bool is_near(const Vec3& point, double within_m) const;
};

/// The triangles that fan out from the middle of an outline.
[[nodiscard]] std::vector<Triangle> span_of(const std::vector<Vec3>& outline);

/// A crack from `from` to `to` on the side of the eye, which goes on through by `depth`.
[[nodiscard]] Hole crack_between(const Vec3& from, const Vec3& to, const Vec3& depth,
                                 double width_m);

/// Gives a hole that is no crack the place and size of the snuggest rectangle round its span.
/// Returns the way that it is longest.
Vec3 measure_span(Hole& hole);

/// Holes that are known already, to which rays can be matched.
class KnownHoles {
 public:
  void add(Hole hole);
  void add(std::vector<Hole> holes);
  [[nodiscard]] const std::vector<Hole>& all() const { return holes_; }

  /// Whether `ray`, within its length, passes through one of them other than `but`.
  [[nodiscard]] bool let_through(const Ray& ray, const Hole* but = nullptr) const;

  /// Whether `line`, which ends at `hole`, passes through none of the others on the way.
  [[nodiscard]] bool is_first_on(Ray line, const Hole& hole) const;

  /// One hole for each set of pieces that touch, measured whole.
  [[nodiscard]] std::vector<Hole> joined() const;

 private:
  std::vector<Hole> holes_;
  std::vector<Box> bounds_;
};

}  // namespace snag
