// Walks a character up a slope, in metres with Y up, and compares each frame with the Rust API's.
// Reads what examples/reference.rs prints. Link it statically, with --wrap for each allocator below.
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "footlock.h"

#define CHECK(condition)                                                                   \
    if (!(condition)) {                                                                    \
        fprintf(stderr, "line %d: %s (%s)\n", __LINE__, #condition, footlock_last_error()); \
        exit(1);                                                                           \
    }
#define OK(call) CHECK((call) == FOOTLOCK_STATUS_OK)
#define FAILS(call, status, words) CHECK((call) == (status) && strstr(footlock_last_error(), words))

enum { MOST_JOINTS = 32 };

static size_t allocations;
void *__real_malloc(size_t), *__real_calloc(size_t, size_t), *__real_realloc(void *, size_t);
int __real_posix_memalign(void **, size_t, size_t);
void *__wrap_malloc(size_t size) { return allocations++, __real_malloc(size); }
void *__wrap_calloc(size_t count, size_t size) { return allocations++, __real_calloc(count, size); }
void *__wrap_realloc(void *old, size_t size) { return allocations++, __real_realloc(old, size); }
int __wrap_posix_memalign(void **out, size_t alignment, size_t size) {
    return allocations++, __real_posix_memalign(out, alignment, size);
}

static float crease;
static float grade_at(float grade, float ahead) { return ahead > crease ? grade : 0; }

static void cast(void *user, const FootlockRay *ray, FootlockHit *hit) {
    float grade = grade_at(*(float *)user, ray->from.z), distance = ray->from.y - grade * (ray->from.z - crease);
    *hit = (FootlockHit){distance >= 0 && distance <= ray->length, distance, {0, 1, -grade}};
}

static FootlockTransform read_transform(void) {
    FootlockTransform it = {.scale = {1, 1, 1}};
    CHECK(scanf("%f %f %f %f %f %f %f", &it.translation.x, &it.translation.y, &it.translation.z, &it.rotation.x,
                &it.rotation.y, &it.rotation.z, &it.rotation.w) == 7);
    return it;
}

static float difference(FootlockTransform a, FootlockTransform b) {
    return fabsf(a.translation.x - b.translation.x) + fabsf(a.translation.y - b.translation.y) +
           fabsf(a.translation.z - b.translation.z) + fabsf(a.rotation.x - b.rotation.x) +
           fabsf(a.rotation.y - b.rotation.y) + fabsf(a.rotation.z - b.rotation.z);
}

static void check_bad_rigs(FootlockRigInfo info, FootlockJoint *joints) {
    FootlockRig *rig;
    FAILS(footlock_rig_new(NULL, &rig), FOOTLOCK_STATUS_BAD_ARGUMENT, "info is null");
    joints[1].parent = 7;
    FAILS(footlock_rig_new(&info, &rig), FOOTLOCK_STATUS_BAD_RIG, "before its children");
    joints[1].parent = 0;
    info.legs = &(FootlockLeg){2, 3, 99, -1}, info.leg_count = 1;
    FAILS(footlock_rig_new(&info, &rig), FOOTLOCK_STATUS_BAD_RIG, "joint 99");
    info.leg_count = info.joint_count = 0;
    FAILS(footlock_rig_new(&info, &rig), FOOTLOCK_STATUS_BAD_RIG, "no legs");
    CHECK(rig == NULL);
}

static void check_bad_frames(FootlockLock *lock, FootlockFrame frame, FootlockTransform *pose, size_t count) {
    float grade = 0;
    FAILS(footlock_lock_update(NULL, &frame, pose, count, cast, &grade, NULL), FOOTLOCK_STATUS_BAD_ARGUMENT, "lock");
    FAILS(footlock_lock_update(lock, &frame, pose, 3, cast, &grade, NULL), FOOTLOCK_STATUS_BAD_ARGUMENT, "3 joints");
    FAILS(footlock_lock_update(lock, &frame, pose, count, NULL, NULL, NULL), FOOTLOCK_STATUS_BAD_ARGUMENT, "cast");
    FAILS(footlock_lock_end_frame(lock, NULL, 999, pose, count, NULL), FOOTLOCK_STATUS_BAD_FRAME, "999 hits");
    frame.dt = NAN;
    FAILS(footlock_lock_update(lock, &frame, pose, count, cast, &grade, NULL), FOOTLOCK_STATUS_BAD_FRAME, "time step");
}

// A rig whose toe joints are 5 mm over the floor, as Mixamo's X Bot has them, stands where it is.
static void check_soles(FootlockRigInfo info, FootlockJoint *joints, const FootlockLeg *left) {
    FootlockJoint root = joints[0];
    FootlockTransform pose[MOST_JOINTS];
    FootlockRig *rig;
    FootlockLock *lock;
    FootlockSole sole, stated = {0.09f, 0.03f, 0.07f, 0.08f};
    float toe_height = 0;
    for (int joint = left->toe; joint >= 0; joint = joints[joint].parent) toe_height += joints[joint].rest.translation.y;
    joints[0].rest.translation.y += 0.005f - toe_height;
    OK(footlock_rig_new(&info, &rig));
    OK(footlock_rig_sole(rig, 0, &sole));
    CHECK(fabsf(sole.toe_height - 0.005f) < 1e-4f);
    OK(footlock_lock_new(rig, &lock));
    FootlockReport reports[2];
    for (int frame = 0; frame < 60; frame++) {
        FootlockFrame idle = footlock_frame_default();
        for (size_t joint = 0; joint < info.joint_count; joint++) pose[joint] = joints[joint].rest;
        OK(footlock_lock_update(lock, &idle, pose, info.joint_count, NULL, NULL, reports));
    }
    CHECK(fabsf(reports[0].toe.y - 0.005f) < 1e-3f);
    footlock_lock_free(lock);

    OK(footlock_rig_set_sole(rig, 1, &stated));
    OK(footlock_rig_sole(rig, 1, &sole));
    CHECK(sole.ankle_height == 0.09f && sole.heel_length == 0.07f && fabsf(sole.toe_length - 0.08f) < 1e-4f);
    stated.toe_length = NAN;
    FAILS(footlock_rig_set_sole(rig, 1, &stated), FOOTLOCK_STATUS_BAD_ARGUMENT, "sizes");
    FAILS(footlock_rig_sole(rig, 2, &sole), FOOTLOCK_STATUS_BAD_ARGUMENT, "no leg 2");
    FAILS(footlock_rig_set_skin(rig, &(FootlockVertex){99, {0, 0, 0}}, 1), FOOTLOCK_STATUS_BAD_ARGUMENT, "no joint");
    FootlockContacts *contacts;
    FAILS(footlock_contacts_new(rig, &(FootlockClip){pose, 1, 0}, &contacts), FOOTLOCK_STATUS_BAD_ARGUMENT, "frame time");
    footlock_rig_free(rig);
    joints[0] = root;
}

int main(void) {
    size_t count, frames;
    float speed, grade, ahead = 0, worst = 0;
    char names[MOST_JOINTS][32];
    FootlockJoint joints[MOST_JOINTS];
    CHECK(footlock_abi_version() == FOOTLOCK_ABI_VERSION);
    CHECK(scanf("%zu %zu %f %f %f", &count, &frames, &speed, &crease, &grade) == 5 && count <= MOST_JOINTS);
    for (size_t joint = 0; joint < count; joint++) {
        CHECK(scanf("%31s %d", names[joint], &joints[joint].parent) == 2);
        joints[joint].name = names[joint], joints[joint].rest = read_transform();
    }

    FootlockRigInfo info = {.joints = joints, .joint_count = count, .up = FOOTLOCK_UP_Y, .metres_per_unit = 1};
    FootlockRig *rig;
    FootlockLock *lock;
    FootlockLeg left;
    check_bad_rigs(info, joints);
    OK(footlock_rig_new(&info, &rig));
    OK(footlock_rig_leg(rig, 0, &left));
    CHECK(footlock_rig_leg_count(rig) == 2 && strcmp(names[left.toe], "LeftToe") == 0);
    check_soles(info, joints, &left);
    OK(footlock_lock_new(rig, &lock));
    footlock_rig_free(rig);
    FAILS(footlock_lock_set(lock, "runtime.blend", 1), FOOTLOCK_STATUS_BAD_SETTING, "nearest");
    OK(footlock_lock_use_preset(lock, "version = 1\n[runtime]\nblend_out = 0.3"));

    CHECK(allocations > 0);
    allocations = 0;
    for (size_t number = 0; number < frames; number++) {
        FootlockTransform pose[MOST_JOINTS];
        FootlockReport reports[2];
        float waits[2];
        CHECK(scanf("%f %f", &waits[0], &waits[1]) == 2);
        for (size_t joint = 0; joint < count; joint++) pose[joint] = read_transform();

        FootlockContact contacts[2] = {{waits[0], waits[0]}, {waits[1], waits[1]}};
        FootlockFrame frame = footlock_frame_default();
        frame.contact_kind = FOOTLOCK_CONTACTS_SOLES, frame.contacts = contacts;
        frame.fits_ground = frame.follows_stride = 1;
        frame.withheld_travel.z = speed * frame.dt * (1 - footlock_lock_stride(lock));
        ahead += speed * frame.dt - frame.withheld_travel.z;
        frame.entity.translation = (FootlockVec3){0, grade_at(grade, ahead) * (ahead - crease), ahead};
        check_bad_frames(lock, frame, pose, count);
        OK(footlock_lock_update(lock, &frame, pose, count, cast, &grade, reports));

        unsigned stepped[2];
        CHECK(scanf("%u %u", &stepped[0], &stepped[1]) == 2);
        CHECK(reports[0].stepped == stepped[0] && reports[1].stepped == stepped[1]);
        for (size_t joint = 0; joint < count; joint++) {
            float apart = difference(pose[joint], read_transform());
            CHECK(apart < 1e-3f);
            worst = fmaxf(worst, apart);
        }
    }
    CHECK(allocations == 0);
    footlock_lock_free(lock);
    printf("C: %zu frames match Rust to %.1e, with no allocation\n", frames, worst);
}
