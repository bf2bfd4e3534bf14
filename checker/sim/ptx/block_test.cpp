#include <doctest/doctest.h>

#include "sim/ptx/testing/fake_card.hpp"

namespace memlings::ptx {
namespace {

/// `%p0` holds for the first 40 threads.
FakeCard card_for(const std::string& body) {
  return FakeCard(kernel_text(".loc 1 1 0\n setp.lt.u32 %p0, %lane, 40;" + body));
}

TEST_CASE("a barrier opens without the threads that returned, and says where they left") {
  FakeCard card = card_for(".loc 1 2 1\n @!%p0 bra end; .loc 1 3 1\n bar.sync 0; end: .loc 1 4 1\n ret;");
  CHECK(card.run("test", {1}, {100}, 0ULL).ending == Ending::finished);
  const Barrier barrier = card.barriers.at(0);
  CHECK(barrier.arrived == 40);
  CHECK(barrier.exited == 60);
  CHECK(card.line(barrier.place) == 3);
  CHECK(card.line(barrier.exit_place) == 2);
}

TEST_CASE("threads at barriers on two lines are released together and reported") {
  FakeCard card = card_for(".loc 1 2 1\n @%p0 bar.sync 0; .loc 1 3 1\n @!%p0 bar.sync 0;");
  CHECK(card.run("test", {1}, {100}, 0ULL).ending == Ending::finished);
  CHECK(card.barriers.at(0).elsewhere == 60);
  CHECK(card.line(card.barriers.at(0).other_place) == 3);
}

TEST_CASE("a barrier that the compiler duplicated is one barrier") {
  FakeCard card = card_for(".loc 1 2 1\n @%p0 bar.sync 0; @!%p0 bar.sync 0;");
  card.run("test", {1}, {100}, 0ULL);
  CHECK(card.barriers.at(0).arrived == 100);
  CHECK(card.barriers.at(0).elsewhere == 0);
}

TEST_CASE("a named barrier hands data from a producer to a consumer while other warps do not take part") {
  FakeCard card = card_for(R"(shr.u32 %r1, %lane, 5; setp.eq.u32 %p1, %r1, 0; setp.eq.u32 %p2, %r1, 2;
    .loc 1 2 1
    @%p1 bar.sync 1, 64; @%p1 ld.u32 %r0, [%out]; @%p1 st.u32 [%out+4], %r0;
    .loc 1 3 1
    @%p2 st.u32 [%out], 8; @%p2 bar.arrive 1, 64;)");
  const auto out = card.upload(std::vector{0, 0});
  CHECK(card.run("test", {1}, {128}, out).ending == Ending::finished);
  CHECK(card.download<int>(out, 2) == std::vector{8, 8});
  CHECK(card.barriers.at(0).exited == 0);
}

TEST_CASE("a barrier can count and combine votes") {
  FakeCard card =
      card_for(R"(bar.red.popc.u32 %r0, 0, !%p0; bar.red.and.pred %p1, 0, %p0; barrier.red.or.aligned.pred %p2, 0, %p0;
                              selp.u32 %r1, 1, 0, %p1; selp.u32 %r2, 1, 0, %p2; st.v4.u32 [%out], {%r0, %r1, %r2, 5};)");
  const auto out = card.allocate(16);
  card.run("test", {1}, {100}, out);
  CHECK(card.download<int>(out, 4) == std::vector{60, 0, 1, 5});
}

TEST_CASE("threads and blocks are numbered with x fastest") {
  FakeCard card =
      card_for("st.v4.u32 [%out], {%tid.y, %tid.z, %ctaid.y, %ctaid.z}; st.v2.u32 [%out+16], {%laneid, %warpid};");
  const auto out = card.allocate(24);
  card.run("test", {2, 3, 4}, {3, 5, 7}, out);
  CHECK(card.download<int>(out, 6) == std::vector{4, 6, 2, 3, 8, 3});
}

}  // namespace
}  // namespace memlings::ptx
