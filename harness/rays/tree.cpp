#include "harness/rays/tree.hpp"

#include <stdexcept>

#include "harness/core/text.hpp"

namespace snag::embree {
namespace {

/// Embree takes a name that it does not know for SSE2, and says nothing.
std::string device_options() {
  const std::vector<std::string> known{"sse2", "sse4.2", "avx", "avx2", "avx512"};
  const char* held = std::getenv("SNAG_EMBREE_ISA");
  if (held == nullptr || *held == '\0') return "frequency_level=simd512";
  if (std::ranges::count(known, held) == 0)
    throw std::runtime_error("SNAG_EMBREE_ISA: " + suggestion(held, known));
  return std::string("frequency_level=simd512,max_isa=") + held;
}

RTCDevice device() {
  static RTCDevice shared = rtcNewDevice(device_options().c_str());
  if (shared == nullptr) throw std::runtime_error("Embree could not start on this processor");
  return shared;
}

}  // namespace

Triangles::Triangles(std::span<const Face> faces) {
  corners.reserve(faces.size());
  for (auto first = faces.begin(); first != faces.end();) {
    const Part* part = first->part;
    const auto last =
        std::find_if(first, faces.end(), [&](const Face& face) { return face.part != part; });
    const auto base = static_cast<unsigned>(positions.size());
    positions.insert(positions.end(), part->mesh.positions.begin(), part->mesh.positions.end());
    for (; first != last; ++first) corners.push_back(part->mesh.triangles[first->index] + base);
  }
  positions.emplace_back(0);  // Embree reads each position as four numbers.
  positions.shrink_to_fit();
}

Tree::Tree(Triangles triangles)
    : triangles_(std::move(triangles)), scene_(rtcNewScene(device()), rtcReleaseScene) {
  // A compact tree takes half the memory, and its rays a little longer.
  constexpr size_t most_roomy = 1'000'000;
  const auto& [positions, corners] = triangles_;
  rtcSetSceneFlags(
      scene(), RTC_SCENE_FLAG_ROBUST | filter_flag |
                   (corners.size() > most_roomy ? RTC_SCENE_FLAG_COMPACT : RTC_SCENE_FLAG_NONE));
  if (!corners.empty()) {
    RTCGeometry geometry = rtcNewGeometry(device(), RTC_GEOMETRY_TYPE_TRIANGLE);
    rtcSetSharedGeometryBuffer(geometry, RTC_BUFFER_TYPE_VERTEX, 0, RTC_FORMAT_FLOAT3,
                               positions.data(), 0, sizeof positions[0], positions.size() - 1);
    rtcSetSharedGeometryBuffer(geometry, RTC_BUFFER_TYPE_INDEX, 0, RTC_FORMAT_UINT3, corners.data(),
                               0, sizeof corners[0], corners.size());
    rtcCommitGeometry(geometry);
    rtcAttachGeometry(scene(), geometry);
    rtcReleaseGeometry(geometry);
  }
  rtcCommitScene(scene());
  if (rtcGetDeviceError(device()) != RTC_ERROR_NONE)
    throw std::runtime_error("Embree could not build the scene");
}

std::shared_ptr<const Tree> tree_over(std::span<const Face> faces) {
  static std::mutex mutex;
  static std::vector<std::weak_ptr<const Tree>> built;
  static std::shared_ptr<const Tree> latest;

  Triangles triangles(faces);
  std::unique_lock lock(mutex);
  for (const auto& entry : built) {
    if (const auto tree = entry.lock(); tree && tree->triangles() == triangles)
      return latest = tree;
  }
  latest.reset();
  std::erase_if(built, [](const auto& entry) { return entry.expired(); });
  lock.unlock();
  const auto tree = std::make_shared<const Tree>(std::move(triangles));
  lock.lock();
  built.push_back(tree);
  return latest = tree;
}

}  // namespace snag::embree
