// Walks a character up a slope in a left-handed world of centimetres with Z up, with batched rays and an origin
// that shifts, and compares each frame with the Rust API's. Reads what examples/reference.rs prints.
using System;
using System.Collections.Generic;
using System.Globalization;
using System.Numerics;
using Footlock;
using static Footlock.Native;

var words = new Queue<string>(Console.In.ReadToEnd().Split((char[])null, StringSplitOptions.RemoveEmptyEntries));
float Number() => float.Parse(words.Dequeue(), CultureInfo.InvariantCulture);

// Swapping two axes mirrors the reference, and a mirrored rotation turns the other way.
Transform ReadTransform()
{
    float x = Number(), y = Number(), z = Number(), i = Number(), j = Number(), k = Number(), w = Number();
    return new Transform { Translation = 100 * new Vector3(x, z, y), Rotation = new(-i, -k, -j, w), Scale = Vector3.One };
}

void Require(bool condition, string what)
{
    if (!condition) throw new Exception(what);
}

int count = (int)Number(), frames = (int)Number();
float speed = 100 * Number(), crease = 100 * Number(), grade = Number(), ahead = 0, origin = 0, worst = 0;
float GradeAt(float y) => y > crease ? grade : 0;

unsafe
{
    Require(footlock_abi_version() == AbiVersion, "the library is of another version");
    var joints = stackalloc Joint[count];
    for (int joint = 0; joint < count; joint++)
    {
        words.Dequeue();
        joints[joint] = new Joint { Parent = (int)Number(), Rest = ReadTransform() };
    }
    var legs = stackalloc Leg[] { new() { Hip = 2, Knee = 3, Ankle = 4, Toe = 5 }, new() { Hip = 6, Knee = 7, Ankle = 8, Toe = 9 } };
    var info = new RigInfo { Joints = joints, JointCount = (nuint)count, Legs = legs, LegCount = 2, Up = Up.Z, MetresPerUnit = 0.01f };
    Check(footlock_rig_new(info, out var rig));
    Check(footlock_lock_new(rig, out var handle));
    footlock_rig_free(rig);
    Require(footlock_lock_set(handle, "runtime.blend_out", -1) == Status.BadSetting, "a bad setting was taken");
    Check(footlock_lock_set(handle, "runtime.blend_out", 0.3f));

    var pose = stackalloc Transform[count];
    var contacts = stackalloc Contact[2];
    var reports = stackalloc Report[2];
    var hits = stackalloc Hit[2 * 80];
    for (int number = 0; number < frames; number++)
    {
        for (int leg = 0; leg < 2; leg++) contacts[leg].TimeToHeel = contacts[leg].TimeToToe = Number();
        for (int joint = 0; joint < count; joint++) pose[joint] = ReadTransform();

        var frame = footlock_frame_default();
        if (number == frames / 2)
        {
            origin = 500;
            Check(footlock_lock_carry(handle, frame.Entity with { Translation = new(0, -origin, 0) }));
        }
        frame.ContactKind = ContactKind.Soles;
        frame.Contacts = contacts;
        frame.FitsGround = frame.FollowsStride = 1;
        frame.WithheldTravel.Y = speed * frame.Dt * (1 - footlock_lock_stride(handle));
        ahead += speed * frame.Dt - frame.WithheldTravel.Y;
        frame.Entity.Translation = new(0, ahead - origin, GradeAt(ahead) * (ahead - crease));

        Check(footlock_lock_begin_frame(handle, frame, pose, (nuint)count, out var rays, out var rayCount));
        for (nuint ray = 0; ray < rayCount; ray++)
        {
            float y = rays[ray].From.Y + origin, distance = rays[ray].From.Z - GradeAt(y) * (y - crease);
            bool isHit = distance >= 0 && distance <= rays[ray].Length;
            hits[ray] = new Hit { IsHit = isHit ? 1u : 0u, Distance = distance, Normal = new(0, -GradeAt(y), 1) };
        }
        Check(footlock_lock_end_frame(handle, hits, rayCount, pose, (nuint)count, reports));

        for (int leg = 0; leg < 2; leg++) Require(reports[leg].Stepped == Number(), $"frame {number}: the steps differ");
        for (int joint = 0; joint < count; joint++)
        {
            var wanted = ReadTransform();
            float apart = (pose[joint].Translation - wanted.Translation).Length() / 100 + (pose[joint].Rotation - wanted.Rotation).Length();
            Require(apart < 1e-3f, $"frame {number}: joint {joint} differs by {apart}");
            worst = Math.Max(worst, apart);
        }
    }
    footlock_lock_free(handle);
}
Console.WriteLine($"C#: {frames} frames match Rust to {worst:0.0e0}");
