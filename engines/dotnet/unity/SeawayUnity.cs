// Between Seaway's types and Unity's. Each of these also changes hands, so do not apply LeftHanded
// as well. Copy this file into Assets.
using UnityEngine;

namespace Seaway
{
    public static class SeawayUnity
    {
        /// <summary>
        /// A position. Far from the world's origin, pass the place where Unity's lies, since floats
        /// keep only millimetres at 10 km.
        /// </summary>
        public static Vector3 ToUnity(this Double3 position, Double3 origin = default) =>
            ((Float3)(position - origin)).ToUnity();

        /// <summary>A velocity, a normal, a force or a point on a body; but not a spin.</summary>
        public static Vector3 ToUnity(this Float3 vector) => Copy(LeftHanded.Vector(vector));

        /// <summary>An angular velocity or a torque.</summary>
        public static Vector3 ToUnitySpin(this Float3 spin) => Copy(LeftHanded.Spin(spin));

        public static Quaternion ToUnity(this UnitQuaternion rotation)
        {
            UnitQuaternion q = LeftHanded.Rotation(rotation);
            return new Quaternion(q.X, q.Y, q.Z, q.W);
        }

        public static Double3 ToSeawayPosition(this Vector3 position, Double3 origin = default) =>
            origin + position.ToSeawayVector();

        public static Float3 ToSeawayVector(this Vector3 vector) => LeftHanded.Vector(Copy(vector));

        public static Float3 ToSeawaySpin(this Vector3 spin) => LeftHanded.Spin(Copy(spin));

        public static UnitQuaternion ToSeaway(this Quaternion q) =>
            LeftHanded.Rotation(new UnitQuaternion(q.x, q.y, q.z, q.w));

        public static RaySegment ToSeaway(this Ray ray, float distance, Double3 origin = default) =>
            new RaySegment(ray.origin.ToSeawayPosition(origin), ray.GetPoint(distance).ToSeawayPosition(origin));

        private static Vector3 Copy(Float3 v) => new Vector3(v.X, v.Y, v.Z);

        private static Float3 Copy(Vector3 v) => new Float3(v.x, v.y, v.z);
    }
}
