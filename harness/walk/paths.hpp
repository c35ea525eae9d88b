#pragma once

#include <functional>
#include <memory>

#include "harness/walk/walkable.hpp"

namespace snag {

/// Ways from tread to tread within a region.
class Paths {
 public:
  /// Where a search came to each tread from, and at what cost; infinite where it did not.
  class Tree {
   public:
    struct Twig {
      uint32_t came_from = 0;
      float cost_m = std::numeric_limits<float>::infinity();
    };

    explicit Tree(size_t treads) : pages_(treads / page_size + 1) {}

    [[nodiscard]] Twig operator[](size_t tread) const {
      const auto& page = pages_[tread / page_size];
      return page.empty() ? Twig() : page[tread % page_size];
    }
    void set(size_t tread, const Twig& twig);
    /// From where the search began to a tread that it came to.
    [[nodiscard]] std::vector<size_t> way_to(size_t tread) const;

   private:
    /// Most searches see a small part of a level.
    static constexpr size_t page_size = 256;
    std::vector<std::vector<Twig>> pages_;
  };

  explicit Paths(const Walkable& walkable) : walkable_(walkable) {}

  [[nodiscard]] Vec3 position(size_t tread) const { return walkable_.stand(tread).position; }
  /// The tread at `point`, within a step of its height.
  [[nodiscard]] std::optional<size_t> node_at(const Vec3& point) const;
  /// Spreads out from `from`, cheapest first, or else leaning `towards` a point. `toll` gives the
  /// cost of a metre beyond a tread, or nothing to end the search there.
  [[nodiscard]] Tree search(size_t from, const std::function<std::optional<double>(size_t)>& toll,
                            const std::optional<Vec3>& towards = std::nullopt) const;
  /// The corners of a short way between two points of one region, both included.
  [[nodiscard]] std::vector<Vec3> corners_between(const Vec3& from, const Vec3& to) const;

 private:
  [[nodiscard]] bool is_straight_between(const Vec3& from, const Vec3& to) const;

  const Walkable& walkable_;
};

}  // namespace snag
