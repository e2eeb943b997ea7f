// Fixed point: lengths in 2^-16 tiles, angles in 2^-32 turns, sines in units of 2^-30.
#pragma once

#include "ponor.h"

#define PN_PI 3.14159265358979323846

enum { PN_FIXED_BITS = 16, PN_FIXED_ONE = 1 << 16, PN_SINE_BITS = 30, PN_QUARTER_TURN = 1 << 30 };

/// Checks that a position lies in a tile of the world, and that an angle is within the limit.
ponor_status pn_check_pose(double x, double y, double angle);

/// Both take values that pn_check_pose accepts. A coordinate is floored and an angle rounded.
int64_t pn_fixed_from_real(double coordinate);
uint32_t pn_angle_from_radians(double radians);

/// Right to 2^-28, and exact at multiples of a quarter turn.
int32_t pn_sine(uint32_t angle);
int32_t pn_cosine(uint32_t angle);

/// The largest number whose square is at most `value`.
uint32_t pn_floor_sqrt(uint64_t value);
