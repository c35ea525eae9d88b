#pragma once

// A planted fault, and what it takes to have found it. Positions are the file's own, in metres.

#include "harness/core/triangle.hpp"
#include "harness/results/results.hpp"

namespace snag::scorecard {

/// A finding this near a fault is at its place: a hand's length.
inline constexpr double place_slack_m = 0.15;
/// A size is right within this factor of the truth.
inline constexpr double size_factor = 2;

/// What a measure of a fault truly is. Where only some of the fault shows, `least` is of that, and
/// `most` is of it all.
struct Size {
  std::string key;  ///< Among a finding's details, or "measured".
  double least = 0;
  double most = 0;
};

struct Fault {
  std::string kind;
  std::string setting;  ///< "indoor wall".
  std::string check;    ///< That should find it.
  std::string part;
  std::vector<Triangle> faces;  ///< Its place is on these,
  Box box;                      ///< or in this.
  std::vector<Size> sizes;
  Vec3 seen{0};  ///< A point of it that `eye` sees.
  Vec3 eye{0};

  [[nodiscard]] double distance_m(const Vec3& point) const;
};

/// The least width of points that lie in one plane, and the distance between the farthest two.
[[nodiscard]] std::pair<double, double> width_and_length(const std::vector<Vec3>& points,
                                                         const Vec3& normal);

/// A finding, with its check and its place in metres.
struct Report {
  std::string check;
  Vec3 position;
  Finding finding;
};

[[nodiscard]] std::vector<Report> reports_of(const SceneResult& scene, double metres_per_unit);

/// With a report for each place of a finding that stands for several.
[[nodiscard]] std::vector<Report> at_each_place(const std::vector<Report>& reports,
                                                double metres_per_unit);

/// From the best to the worst.
enum class Catch { found, wrong_size, only_warned, missed };

inline const std::array<std::string, 4> catch_names{"found", "wrong size", "only a warning",
                                                    "missed"};

struct Marking {
  struct Mark {
    Catch result = Catch::missed;
    std::optional<Report> report;  ///< That caught it; for a miss, the nearest that is new.
  };
  std::vector<Mark> marks;    ///< One for each fault.
  std::vector<Report> extra;  ///< New findings, beyond the one that each fault is due.
};

/// Holds the findings on a level with `faults` in it against those from `before` they were planted.
[[nodiscard]] Marking mark(const std::vector<Fault>& faults, const std::vector<Report>& before,
                           std::vector<Report> after);

/// Lines that say what a fault is, where to see it from, and what was said of it.
[[nodiscard]] std::string describe(const Fault& fault, const Marking::Mark& mark,
                                   double metres_per_unit);

/// "[1.5, 0, -2]", in the file's own units.
[[nodiscard]] std::string place_text(const Vec3& point, double metres_per_unit);

}  // namespace snag::scorecard
