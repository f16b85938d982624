// A whole game loop in plain C: a stick figure walks up a slope, a fifth faster than its clip was made for.
// It prints how far the planted toes slide without the lock and with it.
//
//     cc stick.c -I../include ../lib/libfootlock_c.a -lm -o stick
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "footlock.h"

#define CHECK(call) \
    if ((call) != FOOTLOCK_STATUS_OK) fprintf(stderr, "%s\n", footlock_last_error()), exit(1)

enum { JOINTS = 9, LEGS = 2, FRAMES = 60 };
static const float DT = 1.0f / FRAMES, BONE = 0.42f, STRIDE = 0.9f, STANCE = 0.6f, GRADE = 0.15f, PI = 3.14159265f;

static FootlockTransform placed(float x, float y, float z, float pitch) {
    return (FootlockTransform){{x, y, z}, {sinf(pitch / 2), 0, 0, cosf(pitch / 2)}, {1, 1, 1}};
}

// Your animation system: a walk in place. Each leg is a thigh, a shin, a foot and a toe.
static void animate(int frame, FootlockTransform pose[JOINTS]) {
    pose[0] = placed(0, 0.84f, 0, 0);
    for (int leg = 0; leg < LEGS; leg++) {
        float phase = fmodf(frame * DT + 0.5f * leg, 1), swing = fmaxf(phase - STANCE, 0) / (1 - STANCE);
        float ahead = STRIDE * (STANCE / 2 - phase + swing * swing * (3 - 2 * swing));
        float down = 0.78f - 0.1f * sinf(PI * swing) * sinf(PI * swing);
        float lean = -atan2f(ahead, down), bend = acosf(hypotf(ahead, down) / (2 * BONE));
        pose[1 + 4 * leg] = placed(leg ? -0.1f : 0.1f, 0, 0, lean - bend);
        pose[2 + 4 * leg] = placed(0, -BONE, 0, 2 * bend);
        pose[3 + 4 * leg] = placed(0, -BONE, 0, -lean - bend);
        pose[4 + 4 * leg] = placed(0, -0.055f, 0.13f, 0);
    }
}

// Your physics.
static void cast(void *user, const FootlockRay *ray, FootlockHit *hit) {
    (void)user;
    float distance = ray->from.y - GRADE * ray->from.z;
    *hit = (FootlockHit){distance >= 0 && distance <= ray->length, distance, {0, 1, -GRADE}};
}

// How far ahead of the entity a toe is.
static float toe_ahead(const FootlockTransform pose[JOINTS], int leg) {
    float ahead = pose[0].translation.z, pitch = 0;
    for (const FootlockTransform *joint = &pose[1 + 4 * leg]; joint <= &pose[4 + 4 * leg]; joint++) {
        ahead += joint->translation.y * sinf(pitch) + joint->translation.z * cosf(pitch);
        pitch += 2 * atan2f(joint->rotation.x, joint->rotation.w);
    }
    return ahead;
}

int main(void) {
    static FootlockTransform walk[FRAMES + 1][JOINTS];
    for (int frame = 0; frame <= FRAMES; frame++) animate(frame, walk[frame]);

    // At load time: describe the skeleton, state its soles, and label each clip.
    FootlockJoint joints[JOINTS];
    for (int joint = 0; joint < JOINTS; joint++)
        joints[joint] = (FootlockJoint){NULL, joint % 4 == 1 ? 0 : joint - 1, walk[0][joint]};
    FootlockLeg legs[LEGS] = {{1, 2, 3, 4}, {5, 6, 7, 8}};
    FootlockRigInfo info = {joints, JOINTS, legs, LEGS, walk[0], FRAMES, FOOTLOCK_UP_Y, 1};
    FootlockSole sole = {.ankle_height = 0.06f, .toe_height = 0.005f, .heel_length = 0.06f, .toe_length = 0.05f};
    FootlockRig *rig;
    FootlockContacts *labels;
    FootlockLock *lock;
    CHECK(footlock_rig_new(&info, &rig));
    for (int leg = 0; leg < LEGS; leg++) CHECK(footlock_rig_set_sole(rig, leg, &sole));
    CHECK(footlock_contacts_new(rig, &(FootlockClip){walk[0], FRAMES + 1, DT}, &labels));
    CHECK(footlock_lock_new(rig, &lock));

    float slid[2] = {0}, last[2] = {0};
    for (int tick = 0; tick < 5 * FRAMES; tick++) {
        // On each frame: animate, blend the contacts as the poses were blended, and lock.
        FootlockTransform pose[JOINTS];
        FootlockContact contacts[LEGS];
        FootlockPlaying playing = {.contacts = labels, .seconds = tick * DT, .speed = 1, .weight = 1};
        FootlockFrame frame = footlock_frame_default();
        float z = 1.2f * STRIDE * tick * DT;
        animate(tick, pose);
        CHECK(footlock_contacts_blend(&playing, 1, contacts, LEGS));
        frame.entity = placed(0, GRADE * z, z, 0);
        frame.dt = DT;
        frame.contact_kind = FOOTLOCK_CONTACTS_SOLES;
        frame.contacts = contacts;
        frame.fits_ground = 1;
        CHECK(footlock_lock_update(lock, &frame, pose, JOINTS, cast, NULL, NULL));

        float now[2] = {z + toe_ahead(walk[tick % FRAMES], 0), z + toe_ahead(pose, 0)};
        int stands = tick > FRAMES && tick % FRAMES > 5 && tick % FRAMES < STANCE * FRAMES - 5;
        for (int locked = 0; locked < 2; locked++) {
            slid[locked] += stands ? fabsf(now[locked] - last[locked]) : 0;
            last[locked] = now[locked];
        }
    }
    printf("The left toe slid %.1f cm as animated, and %.1f cm with the lock.\n", 100 * slid[0], 100 * slid[1]);

    footlock_lock_free(lock);
    footlock_contacts_free(labels);
    footlock_rig_free(rig);
    return slid[1] > 0.1f * slid[0];
}
