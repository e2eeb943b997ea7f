// Fixed point: lengths in 2^-16 tiles, angles in 2^-32 turns, sines in units of 2^-30.
#pragma once

#include "ponor.h"

#define PN_PI 3.14159265358979323846

enum {
    PN_FIXED_BITS = 16,
    PN_FIXED_ONE = 1 << PN_FIXED_BITS,
    PN_SINE_BITS = 30,
    PN_QUARTER_TURN = 1 << 30
};

/// Checks that a position lies in a tile of the world, and that an angle is within the limit.
ponor_status pn_check_pose(double x, double y, double angle);

/// Whether a tile coordinate, or a pose's tile, is part of the world.
bool pn_in_world(int64_t coordinate);
bool pn_pose_in_world(ponor_pose pose);

/// Both take values that pn_check_pose accepts. A coordinate is floored and an angle rounded.
int64_t pn_fixed_from_real(double coordinate);
uint32_t pn_angle_from_radians(double radians);

/// Right to 2^-28, and exact at multiples of a quarter turn.
int32_t pn_sine(uint32_t angle);
int32_t pn_cosine(uint32_t angle);

/// `length` times a sine, rounded to the nearest unit and the same in size for either sign.
int64_t pn_scale_by_sine(int64_t length, int32_t sine);

/// The largest number whose square is at most `value`.
uint32_t pn_floor_sqrt(uint64_t value);
