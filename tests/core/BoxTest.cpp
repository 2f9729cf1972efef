#include <Sundog_Box.hpp>
#include <support/Helpers.hpp>

#include <cmath>

namespace Sundog::Test {
namespace {

TEST(Box, FindsAShortDisplacementFromAnyOfItsImagesWhateverTheTilt) {
  Random random(1);
  for (int round = 0; round < 200; ++round) {
    const auto tilt = [&] { return random.real(-9, 9); };
    const Box box = Box::triclinic({{{3, 0, 0}, {tilt(), 4, 0}, {tilt(), tilt(), 5}}});
    const Vector3 shortest = {random.real(-0.8, 0.8), random.real(-0.8, 0.8),
                              random.real(-0.8, 0.8)};
    Vector3 image = shortest;
    for (const Vector3& vector : box.vectors) {
      const int count = random.integer(-5, 5);
      for (int c = 0; c < 3; ++c) image[c] += count * vector[c];
    }
    EXPECT_THAT(box.nearest_image(image), testing::Pointwise(testing::DoubleNear(1e-13), shortest));
  }
}

TEST(Box, LeavesOpenAxesAlone) {
  Box slab = Box::rectangular(2, 2, 2);
  slab.periodic[2] = false;
  EXPECT_EQ(slab.nearest_image({1.5, -1.5, 1.5}), (Vector3{-0.5, 0.5, 1.5}));
  EXPECT_EQ(Box().nearest_image({7, 8, 9}), (Vector3{7, 8, 9}));
}

TEST(Box, NamesABadVector) {
  EXPECT_THAT(error_of([] { Box::rectangular(1, 0, 1); }), HasSubstr("vector b is (0, 0, 0)"));
  EXPECT_THAT(error_of([] { Box::rectangular(1, 1, NAN); }), HasSubstr("vector c"));
  EXPECT_THAT(error_of([] {
                Box::triclinic({{{1, 0.5, 0}, {0, 1, 0}, {0, 0, 1}}});
              }),
              HasSubstr("vector a is (1, 0.5, 0)"));
}

}  // namespace
}  // namespace Sundog::Test
