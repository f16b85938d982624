// P/Invoke declarations for include/footlock.h, which documents them. Copy this file into your project.
using System;
using System.Numerics;
using System.Runtime.InteropServices;

namespace Footlock
{
    public enum Status { Ok, BadArgument, BadRig, BadSetting, BadFrame, Panic }
    public enum Up : uint { Y, Z }
    public enum ContactKind : uint { Detect, Soles, Toes }
    public enum State : uint { Free, Blending, Locked, Refused }
    public enum Verdict : uint { Good, Flawed, Poor, Unmeasured }
    public enum JointUse : byte { Unused, Read, Written }

    public struct Transform { public Vector3 Translation; public Quaternion Rotation; public Vector3 Scale; }
    public struct Joint { public IntPtr Name; public int Parent; public Transform Rest; }
    public struct Leg { public int Hip, Knee, Ankle, Toe; }
    public struct Contact { public float TimeToHeel, TimeToToe; }
    public struct Ray { public Vector3 From; public float Length; }
    public struct Hit { public uint IsHit; public float Distance; public Vector3 Normal; }
    public struct Sole { public float AnkleHeight, ToeHeight, HeelLength, ToeLength; }
    public struct Vertex { public int Joint; public Vector3 Place; }
    public unsafe struct Clip { public Transform* Poses; public nuint FrameCount; public float FrameTime; }
    public struct Playing { public IntPtr Contacts; public float Seconds, Speed, Weight; }
    public struct Figures { public Verdict Verdict; public float SoleSlide; }

    public unsafe struct RigInfo
    {
        public Joint* Joints;
        public nuint JointCount;
        public Leg* Legs;
        public nuint LegCount;
        public Transform* SamplePoses;
        public nuint SampleCount;
        public Up Up;
        public float MetresPerUnit;
    }

    public unsafe struct Frame
    {
        public Contact* Contacts;
        public float* FootWeights;
        public Transform Entity;
        public float Dt;
        public ContactKind ContactKind;
        public float Weight;
        public uint IsAirborne, FitsGround, FollowsStride;
        public Vector3 WithheldTravel;
    }

    public struct Report
    {
        public State ToeState, HeelState;
        public uint Stepped;
        public float Weight;
        public Vector3 Toe, Ankle;
    }

    public static unsafe class Native
    {
        public const uint AbiVersion = 1;
        const string Library = "footlock_c";

        [DllImport(Library)] public static extern uint footlock_abi_version();
        [DllImport(Library)] public static extern IntPtr footlock_last_error();
        [DllImport(Library)] public static extern Status footlock_rig_new(in RigInfo info, out IntPtr rig);
        [DllImport(Library)] public static extern void footlock_rig_free(IntPtr rig);
        [DllImport(Library)] public static extern nuint footlock_rig_leg_count(IntPtr rig);
        [DllImport(Library)] public static extern Status footlock_rig_leg(IntPtr rig, nuint index, out Leg leg);
        [DllImport(Library)] public static extern Status footlock_rig_sole(IntPtr rig, nuint index, out Sole sole);
        [DllImport(Library)] public static extern Status footlock_rig_set_sole(IntPtr rig, nuint index, in Sole sole);
        [DllImport(Library)] public static extern Status footlock_rig_set_skin(IntPtr rig, Vertex* vertices, nuint count);
        [DllImport(Library)] public static extern Status footlock_contacts_new(IntPtr rig, in Clip clip, out IntPtr contacts);
        [DllImport(Library)] public static extern void footlock_contacts_free(IntPtr contacts);
        [DllImport(Library)] public static extern Status footlock_lock_joints(IntPtr handle, JointUse* uses, nuint jointCount);
        [DllImport(Library)] public static extern Status footlock_lock_new(IntPtr rig, out IntPtr handle);
        [DllImport(Library)] public static extern void footlock_lock_free(IntPtr handle);
        [DllImport(Library)] public static extern Status footlock_lock_reset(IntPtr handle);
        [DllImport(Library)] public static extern Status footlock_lock_carry(IntPtr handle, in Transform moved);
        [DllImport(Library)] public static extern float footlock_lock_stride(IntPtr handle);
        [DllImport(Library)] public static extern Frame footlock_frame_default();

        [DllImport(Library)]
        public static extern Status footlock_lock_set(
            IntPtr handle, [MarshalAs(UnmanagedType.LPUTF8Str)] string key, float value);

        [DllImport(Library)]
        public static extern Status footlock_lock_use_preset(
            IntPtr handle, [MarshalAs(UnmanagedType.LPUTF8Str)] string toml);

        [DllImport(Library)]
        public static extern Status footlock_lock_update(
            IntPtr handle, in Frame frame, Transform* pose, nuint jointCount, IntPtr cast, IntPtr user, Report* reports);

        [DllImport(Library)]
        public static extern Status footlock_lock_begin_frame(
            IntPtr handle, in Frame frame, Transform* pose, nuint jointCount, out Ray* rays, out nuint rayCount);

        [DllImport(Library)]
        public static extern Status footlock_lock_end_frame(
            IntPtr handle, Hit* hits, nuint hitCount, Transform* pose, nuint jointCount, Report* reports);

        [DllImport(Library)]
        public static extern Status footlock_contacts_blend(Playing* playing, nuint count, Contact* contacts, nuint legCount);

        [DllImport(Library)]
        public static extern Status footlock_clip_fix(
            IntPtr rig, in Clip clip, [MarshalAs(UnmanagedType.LPUTF8Str)] string preset, Transform* result, Figures* figures);

        /// <summary>Throws the library's own message unless the call succeeded.</summary>
        public static void Check(Status status)
        {
            if (status != Status.Ok)
                throw new InvalidOperationException($"{status}: {Marshal.PtrToStringUTF8(footlock_last_error())}");
        }
    }
}
