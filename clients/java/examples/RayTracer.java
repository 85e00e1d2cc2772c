import gpujit.Gpu;
import gpujit.Kernel2D;
import java.awt.image.BufferedImage;
import java.io.File;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import javax.imageio.ImageIO;

/** A ray tracer in everyday Java: records, interfaces, lists, nulls and recursion. None of it knows about gpujit. */
public final class RayTracer {
    private static final int WIDTH = 960;
    private static final int HEIGHT = 540;
    private static final int BOUNCES = 4;
    private static final int SAMPLES_PER_SIDE = 2;
    /** How far a new ray starts from its surface, so that rounding cannot make it hit that surface again. */
    private static final float CLEARANCE = 2e-3f;

    /** A point, a direction or a colour. */
    record Vec3(float x, float y, float z) {
        static final Vec3 ZERO = new Vec3(0, 0, 0);

        Vec3 plus(Vec3 other) {
            return new Vec3(x + other.x, y + other.y, z + other.z);
        }

        Vec3 minus(Vec3 other) {
            return new Vec3(x - other.x, y - other.y, z - other.z);
        }

        Vec3 times(float factor) {
            return new Vec3(x * factor, y * factor, z * factor);
        }

        Vec3 times(Vec3 other) {
            return new Vec3(x * other.x, y * other.y, z * other.z);
        }

        float dot(Vec3 other) {
            return x * other.x + y * other.y + z * other.z;
        }

        Vec3 cross(Vec3 other) {
            return new Vec3(y * other.z - z * other.y, z * other.x - x * other.z, x * other.y - y * other.x);
        }

        Vec3 unit() {
            return times(1 / (float) Math.sqrt(dot(this)));
        }

        Vec3 mix(Vec3 other, float share) {
            return times(1 - share).plus(other.times(share));
        }
    }

    record Ray(Vec3 origin, Vec3 direction) {
        Vec3 at(float distance) {
            return origin.plus(direction.times(distance));
        }
    }

    interface Material {
        Vec3 colourAt(Vec3 point);

        /** The share of light that the surface mirrors when seen head on. */
        float shine();

        /** The colour that it gives to what it mirrors. */
        default Vec3 tint() {
            return new Vec3(1, 1, 1);
        }
    }

    record Paint(Vec3 colour, float shine) implements Material {
        @Override
        public Vec3 colourAt(Vec3 point) {
            return colour;
        }
    }

    record Metal(Vec3 tint) implements Material {
        @Override
        public Vec3 colourAt(Vec3 point) {
            return tint;
        }

        @Override
        public float shine() {
            return 0.85f;
        }
    }

    record Tiles(Vec3 light, Vec3 dark, float shine) implements Material {
        @Override
        public Vec3 colourAt(Vec3 point) {
            return (int) (Math.floor(point.x()) + Math.floor(point.z())) % 2 == 0 ? light : dark;
        }
    }

    record Hit(float distance, Vec3 normal, Material material) {
    }

    interface Shape {
        /** Returns where the ray first meets this shape, or null if it misses. */
        Hit intersect(Ray ray);
    }

    record Sphere(Vec3 centre, float radius, Material material) implements Shape {
        @Override
        public Hit intersect(Ray ray) {
            Vec3 toCentre = centre.minus(ray.origin());
            float along = toCentre.dot(ray.direction());
            float halfChordSquared = radius * radius - toCentre.dot(toCentre) + along * along;
            if (along < 0 || halfChordSquared < 0) {
                return null;
            }
            float distance = along - (float) Math.sqrt(halfChordSquared);
            return new Hit(distance, ray.at(distance).minus(centre).times(1 / radius), material);
        }
    }

    record Plane(Vec3 point, Vec3 normal, Material material) implements Shape {
        @Override
        public Hit intersect(Ray ray) {
            float approach = normal.dot(ray.direction());
            return approach < 0 ? new Hit(point.minus(ray.origin()).dot(normal) / approach, normal, material) : null;
        }
    }

    /** An upright cylinder that stands on the floor. */
    record Pedestal(Vec3 top, float radius, Material material) implements Shape {
        @Override
        public Hit intersect(Ray ray) {
            Vec3 level = new Vec3(1, 0, 1);
            Vec3 offset = ray.origin().minus(top);
            if (offset.y() > 0 && ray.direction().y() < 0) {
                float distance = -offset.y() / ray.direction().y();
                Vec3 fromAxis = ray.at(distance).minus(top);
                if (fromAxis.dot(fromAxis) < radius * radius) {
                    return new Hit(distance, new Vec3(0, 1, 0), material);
                }
            }
            Vec3 heading = ray.direction().times(level);
            float a = heading.dot(heading);
            float b = -offset.dot(heading);
            float discriminant = b * b - a * (offset.dot(offset.times(level)) - radius * radius);
            if (b <= 0 || discriminant < 0) {
                return null;
            }
            float distance = (b - (float) Math.sqrt(discriminant)) / a;
            Vec3 fromTop = ray.at(distance).minus(top);
            boolean onSide = distance > 0 && fromTop.y() <= 0;
            return onSide ? new Hit(distance, fromTop.times(level).times(1 / radius), material) : null;
        }
    }

    record Light(Vec3 direction, Vec3 colour) {
    }

    record Scene(List<Shape> shapes, List<Light> lights, Vec3 horizon, Vec3 zenith) {
        Vec3 trace(Ray ray, int bounces) {
            Hit hit = nearestHit(ray);
            if (hit == null) {
                return sky(ray.direction());
            }
            Material material = hit.material();
            Vec3 point = ray.at(hit.distance()).plus(hit.normal().times(CLEARANCE));
            float facing = -ray.direction().dot(hit.normal());
            Vec3 mirrored = ray.direction().plus(hit.normal().times(2 * facing));
            Vec3 colour = illuminate(material, point, hit.normal(), mirrored);
            if (bounces > 0) {
                // Schlick's rule: anything is a mirror at a grazing angle.
                float shine = material.shine() + (1 - material.shine()) * power(1 - facing, 5);
                colour = colour.mix(trace(new Ray(point, mirrored), bounces - 1).times(material.tint()), shine);
            }
            float haze = hit.distance() * hit.distance();
            return colour.mix(horizon, haze / (haze + 1500));
        }

        private Hit nearestHit(Ray ray) {
            Hit nearest = null;
            for (Shape shape : shapes) {
                Hit hit = shape.intersect(ray);
                if (hit != null && (nearest == null || hit.distance() < nearest.distance())) {
                    nearest = hit;
                }
            }
            return nearest;
        }

        private Vec3 illuminate(Material material, Vec3 point, Vec3 normal, Vec3 mirrored) {
            Vec3 diffuse = sky(normal).times(0.3f);
            Vec3 highlights = Vec3.ZERO;
            for (Light light : lights) {
                float incidence = normal.dot(light.direction());
                if (incidence > 0 && nearestHit(new Ray(point, light.direction())) == null) {
                    diffuse = diffuse.plus(light.colour().times(incidence));
                    float alignment = mirrored.dot(light.direction());
                    if (alignment > 0.9f) {
                        highlights = highlights.plus(light.colour().times(2 * power(alignment, 200)));
                    }
                }
            }
            return material.colourAt(point).times(diffuse).plus(highlights);
        }

        private Vec3 sky(Vec3 direction) {
            return zenith.mix(horizon, power(1 - Math.max(0, direction.y()), 7));
        }
    }

    record Camera(Vec3 eye, Vec3 forward, Vec3 right, Vec3 up) {
        static Camera lookingAt(Vec3 eye, Vec3 target, float zoom) {
            Vec3 forward = target.minus(eye).unit();
            Vec3 right = forward.cross(new Vec3(0, 1, 0)).unit();
            return new Camera(eye, forward.times(zoom), right, right.cross(forward));
        }

        Ray rayThrough(float across, float above) {
            return new Ray(eye, forward.plus(right.times(across)).plus(up.times(above)).unit());
        }
    }

    /** Takes the name of the PNG file to write. */
    public static void main(String[] arguments) throws IOException {
        File file = new File(arguments.length > 0 ? arguments[0] : "raytracer.png");
        int[] expected = new int[WIDTH * HEIGHT];
        int[] pixels = new int[WIDTH * HEIGHT];
        Kernel2D onJvm = painter(WIDTH, HEIGHT, expected);
        Kernel2D onDevice = painter(WIDTH, HEIGHT, pixels);

        try (Gpu gpu = Gpu.connect()) {
            double stream = Demo.bestMillis(
                    () -> IntStream.range(0, expected.length).parallel().forEach(i -> onJvm.run(i % WIDTH, i / WIDTH)));
            double gpujit = Demo.bestMillis(() -> gpu.forEach(WIDTH, HEIGHT, onDevice));
            if (!Arrays.equals(expected, pixels)) {
                throw new AssertionError("gpujit's image differs from the JVM's");
            }
            System.out.printf("A ray-traced scene, %d by %d pixels, with equal results:%n", WIDTH, HEIGHT);
            Demo.printTimes(stream, gpujit, gpu.lastReport());
        }

        BufferedImage image = new BufferedImage(WIDTH, HEIGHT, BufferedImage.TYPE_INT_RGB);
        image.setRGB(0, 0, WIDTH, HEIGHT, pixels, 0, WIDTH);
        ImageIO.write(image, "png", file);
        System.out.printf("%nWrote %s%n", file);
    }

    /** Returns the kernel that paints one pixel. */
    public static Kernel2D painter(int width, int height, int[] pixels) {
        Scene scene = stillLife();
        Camera camera = Camera.lookingAt(new Vec3(3.2f, 2.1f, 8), new Vec3(0, 1.05f, 0), 1.9f);
        return (x, y) -> {
            Vec3 sum = Vec3.ZERO;
            for (int sample = 0; sample < SAMPLES_PER_SIDE * SAMPLES_PER_SIDE; sample++) {
                float across = x + (sample % SAMPLES_PER_SIDE + 0.5f) / SAMPLES_PER_SIDE - width / 2f;
                float below = y + (sample / SAMPLES_PER_SIDE + 0.5f) / SAMPLES_PER_SIDE - height / 2f;
                sum = sum.plus(scene.trace(camera.rayThrough(across / height, -below / height), BOUNCES));
            }
            Vec3 colour = sum.times(1f / (SAMPLES_PER_SIDE * SAMPLES_PER_SIDE));
            pixels[y * width + x] = brightness(colour.x()) << 16 | brightness(colour.y()) << 8 | brightness(colour.z());
        };
    }

    private static Scene stillLife() {
        Material floor = new Tiles(new Vec3(0.62f, 0.58f, 0.52f), new Vec3(0.03f, 0.04f, 0.06f), 0.1f);
        Material marble = new Paint(new Vec3(0.85f, 0.82f, 0.76f), 0.03f);
        List<Shape> shapes = List.of(
                new Plane(Vec3.ZERO, new Vec3(0, 1, 0), floor),
                new Pedestal(new Vec3(0, 0.35f, 0), 1.1f, marble),
                new Sphere(new Vec3(0, 1.45f, 0), 1.1f, new Metal(new Vec3(0.92f, 0.93f, 0.96f))),
                new Sphere(new Vec3(-2.5f, 0.8f, 0.5f), 0.8f, new Paint(new Vec3(0.7f, 0.02f, 0.03f), 0.06f)),
                new Sphere(new Vec3(2.3f, 0.75f, -0.4f), 0.75f, new Metal(new Vec3(1, 0.66f, 0.22f))),
                new Sphere(new Vec3(-0.5f, 0.38f, 2.3f), 0.38f, new Paint(new Vec3(0.01f, 0.35f, 0.3f), 0.08f)),
                new Sphere(new Vec3(1.9f, 0.3f, 1.7f), 0.3f, new Paint(new Vec3(0.02f, 0.1f, 0.6f), 0.08f)));
        List<Light> lights = List.of(
                new Light(new Vec3(-5, 5, 4).unit(), new Vec3(1, 0.86f, 0.68f)),
                new Light(new Vec3(6, 5, 1).unit(), new Vec3(0.14f, 0.18f, 0.27f)));
        return new Scene(shapes, lights, new Vec3(0.98f, 0.72f, 0.5f), new Vec3(0.06f, 0.18f, 0.5f));
    }

    /** {@code Math.pow} may differ in its last bit from one machine to another, and the pixels are compared exactly. */
    private static float power(float base, int exponent) {
        float result = 1;
        for (; exponent > 0; exponent /= 2, base *= base) {
            result *= exponent % 2 == 0 ? 1 : base;
        }
        return result;
    }

    private static int brightness(float intensity) {
        return (int) (255 * Math.sqrt(Math.min(intensity, 1)));
    }
}
