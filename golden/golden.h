// Fixed uses of the whole API, each reduced to a digest that every build must reproduce.
#pragma once

#include "ponor.h"

// BEGIN DECLARATIONS

int golden_scene_count(void);

/// In static storage; NULL if there is no such scene.
const char *golden_scene_name(int index);

ponor_status golden_scene_digest(int index, uint8_t result[PONOR_DIGEST_BYTES],
                                 const ponor_run *run);

// END DECLARATIONS
