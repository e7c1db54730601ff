// Stand-ins for the little of Unity that unity/SeawayUnity.cs and the manual use. They are not Unity.
namespace UnityEngine
{
    public struct Vector3
    {
        public float x, y, z;

        public Vector3(float x, float y, float z) => (this.x, this.y, this.z) = (x, y, z);
    }

    public struct Quaternion
    {
        public float x, y, z, w;

        public Quaternion(float x, float y, float z, float w) => (this.x, this.y, this.z, this.w) = (x, y, z, w);
    }

    public struct Ray
    {
        public Vector3 origin, direction;

        public Vector3 GetPoint(float distance) => new Vector3(origin.x + (distance * direction.x),
            origin.y + (distance * direction.y), origin.z + (distance * direction.z));
    }

    public class Transform
    {
        public Vector3 position;
        public Quaternion rotation;

        public void SetPositionAndRotation(Vector3 at, Quaternion turn) => (position, rotation) = (at, turn);
    }

    public class MonoBehaviour
    {
        public bool enabled = true;
        public Transform transform = new Transform();
    }

    public static class Input
    {
        public static float GetAxis(string name) => name == "Vertical" ? 1 : 0.5f;
    }

    public static class Debug
    {
        public static void LogError(object message) => throw new System.Exception(message.ToString());
    }
}
