#include <gtest/gtest.h>

#include "harness/render/shader_timing.hpp"

int main(int count, char** words) {
  snag::serve_shader_timing({words, static_cast<size_t>(count)});
  testing::InitGoogleTest(&count, words);
  const int status = RUN_ALL_TESTS();
  const testing::UnitTest& run = *testing::UnitTest::GetInstance();
  std::printf("%d passed, %d failed, %d skipped\n", run.successful_test_count(),
              run.failed_test_count(), run.skipped_test_count());
  return status;
}
