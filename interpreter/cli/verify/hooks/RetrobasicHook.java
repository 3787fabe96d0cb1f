// Gives a Java port the listing's random numbers, and skips its sleeps. JAVA_TOOL_OPTIONS loads it.
//
// It is an agent: as each of the port's classes is loaded, its calls of Math.random, Random,
// Collections.shuffle and Thread.sleep are pointed at the static methods of the same names below.
// Chapters 4 and 6 of the JVM specification give the layout of a class file.

import java.io.*;
import java.lang.instrument.*;
import java.lang.invoke.MethodType;
import java.nio.ByteBuffer;
import java.nio.file.*;
import java.security.ProtectionDomain;
import java.util.*;
import java.util.jar.*;

public class RetrobasicHook extends InputStream implements ClassFileTransformer {
    static final String NAME = "RetrobasicHook";
    static final String STATIC_OWNERS = "java/(lang/(Math|StrictMath|Thread)|util/Collections)";
    static final String OTHER_OWNERS = "java/.*(Random|RandomGenerator|TimeUnit)";
    static final int TEXT = 1, CLASS = 7, METHOD = 10, INTERFACE_METHOD = 11, NAME_AND_TYPE = 12;
    /** How many bytes follow each tag in the constant pool. */
    static final String SIZES = "...4488224444..324422";
    static final InputStream STDIN = System.in;
    static final Set<String> HOOKS = new HashSet<>();
    static List<String> numbers;
    static PrintStream log;
    static int taken;

    public static synchronized double random() {
        // Finding the caller is slow, and a report names only the first few.
        Optional<String> caller = taken > 5000 ? Optional.empty() : Arrays.stream(new Throwable().getStackTrace())
            .filter(frame -> !frame.getClassName().equals(NAME) && frame.getModuleName() == null)
            .map(frame -> frame.getFileName() + ":" + frame.getLineNumber()).findFirst();
        log.print(caller.orElse("elsewhere") + "\n");
        return Double.parseDouble(numbers.get(taken++ % numbers.size()));
    }

    public static double nextDouble(Object self) { return random(); }
    public static double nextDouble(Object self, double limit) { return random() * limit; }
    public static double nextDouble(Object self, double from, double to) { return from + random() * (to - from); }
    public static float nextFloat(Object self) { return (float) random(); }
    public static float nextFloat(Object self, float limit) { return (float) random() * limit; }
    public static boolean nextBoolean(Object self) { return random() < 0.5; }
    public static int nextInt(Object self, int limit) { return nextInt(self, 0, limit); }
    public static int nextInt(Object self, int from, int to) {
        if (to <= from) throw new IllegalArgumentException("bound must be above " + from);
        return from + (int) (random() * (to - from));
    }
    public static void shuffle(List<?> list, Random ignored) { shuffle(list); }
    public static void shuffle(List<?> list) {
        for (int left = list.size(); left > 1; left--) Collections.swap(list, left - 1, nextInt(null, left));
    }
    public static void sleep(long milliseconds) {}
    public static void sleep(java.time.Duration time) {}
    public static void sleep(Object unit, long time) {}

    // Stdin gives a line at a time, as a terminal does, or the first Scanner would take every reply.
    @Override public int read() throws IOException { return STDIN.read(); }
    @Override public int read(byte[] buffer, int start, int most) throws IOException {
        int count = 0;
        for (int next = 0; count < most && next != '\n' && (next = read()) >= 0;) buffer[start + count++] = (byte) next;
        return count == 0 && most > 0 ? -1 : count;
    }

    /** Packs this class into the jar that an agent must be. */
    public static void main(String[] arguments) throws IOException {
        Manifest manifest = new Manifest();
        manifest.getMainAttributes().putValue("Manifest-Version", "1.0");
        manifest.getMainAttributes().putValue("Premain-Class", NAME);
        try (JarOutputStream jar = new JarOutputStream(new FileOutputStream(arguments[0]), manifest)) {
            jar.putNextEntry(new JarEntry(NAME + ".class"));
            RetrobasicHook.class.getResourceAsStream(NAME + ".class").transferTo(jar);
        }
    }

    public static void premain(String options, Instrumentation jvm) throws IOException {
        String path = System.getenv("RETROBASIC_RND");
        numbers = Files.readAllLines(Path.of(path));
        log = new PrintStream(new FileOutputStream(path + ".taken", true), true);
        for (java.lang.reflect.Method hook : RetrobasicHook.class.getDeclaredMethods()) {
            MethodType type = MethodType.methodType(hook.getReturnType(), hook.getParameterTypes());
            HOOKS.add(hook.getName() + type.toMethodDescriptorString());
        }
        System.setIn(new RetrobasicHook());
        jvm.addTransformer(new RetrobasicHook());
    }

    @Override
    public byte[] transform(Module module, ClassLoader loader, String name, Class<?> old, ProtectionDomain domain, byte[] bytes) {
        try {
            return module.isNamed() ? null : redirected(ByteBuffer.wrap(bytes.clone()));
        } catch (IOException error) {
            throw new UncheckedIOException(error);
        }
    }

    static byte[] redirected(ByteBuffer file) throws IOException {
        // The constant pool: where each entry's body starts, and the text of those that are text.
        int count = file.position(8).getChar();
        int[] starts = new int[count];
        String[] texts = new String[count];
        for (int entry = 1; entry < count; entry++) {
            int tag = file.get(), start = starts[entry] = file.position();
            int size = tag == TEXT ? file.getChar() : SIZES.charAt(tag) - '0';
            if (tag == TEXT) texts[entry] = new String(file.array(), start + 2, size);
            if (size == 8 && tag != TEXT) entry++;
            skip(file, size);
        }
        int poolEnd = file.position(), hookClass = count + 1, next = count + 2;
        ByteArrayOutputStream added = new ByteArrayOutputStream();
        DataOutputStream pool = new DataOutputStream(added);
        addText(pool, NAME);
        addEntry(pool, CLASS, count);

        // A static method only changes its class. Any other gets a new entry, with `this` as an argument.
        Map<Integer, Integer> moved = new HashMap<>();
        for (int entry = 1; entry < count; entry++) {
            int start = starts[entry];
            if (start == 0 || file.get(start - 1) != METHOD && file.get(start - 1) != INTERFACE_METHOD) continue;
            int method = starts[file.getChar(start + 2)], name = file.getChar(method);
            String owner = texts[file.getChar(starts[file.getChar(start)])], type = texts[file.getChar(method + 2)];
            boolean isStatic = owner.matches(STATIC_OWNERS);
            if (!isStatic) type = "(Ljava/lang/Object;" + type.substring(1);
            if (!HOOKS.contains(texts[name] + type)) continue;
            if (isStatic) {
                file.putChar(start, (char) hookClass);
            } else if (owner.matches(OTHER_OWNERS)) {
                addText(pool, type);
                addEntry(pool, NAME_AND_TYPE, name, next);
                addEntry(pool, METHOD, hookClass, next + 1);
                moved.put(entry, next + 2);
                next += 3;
            }
        }

        skip(file, 6);
        skip(file, 2 * file.getChar());
        for (int fieldsThenMethods = 0; fieldsThenMethods < 2; fieldsThenMethods++) {
            for (int members = file.getChar(); members > 0; members--) {
                skip(file, 6);
                for (int attributes = file.getChar(); attributes > 0; attributes--) {
                    boolean isCode = texts[file.getChar()].equals("Code");
                    int size = file.getInt(), start = file.position();
                    if (isCode) redirectCalls(ByteBuffer.wrap(file.array(), start + 8, file.getInt(start + 4)).slice(), moved);
                    skip(file, size);
                }
            }
        }
        byte[] old = file.putChar(8, (char) next).array();
        ByteBuffer whole = ByteBuffer.allocate(old.length + added.size());
        return whole.put(old, 0, poolEnd).put(added.toByteArray()).put(old, poolEnd, old.length - poolEnd).array();
    }

    /** Turns each invokevirtual or invokeinterface of a moved method into an invokestatic. */
    static void redirectCalls(ByteBuffer code, Map<Integer, Integer> moved) {
        for (int at = 0; at < code.limit(); at += lengthOf(code, at)) {
            int op = code.get(at) & 255;
            if ((op == 182 || op == 185) && moved.containsKey((int) code.getChar(at + 1))) {
                code.put(at, (byte) 184).putShort(at + 1, moved.get((int) code.getChar(at + 1)).shortValue());
                if (op == 185) code.putShort(at + 3, (short) 0);
            }
        }
    }

    /** The length of an instruction. The two switches and `wide` vary. */
    static int lengthOf(ByteBuffer code, int at) {
        int op = code.get(at) & 255, table = (at + 4) & ~3;
        if (op == 170) return table + 16 + 4 * (code.getInt(table + 8) - code.getInt(table + 4)) - at;
        if (op == 171) return table + 8 + 8 * code.getInt(table + 4) - at;
        if (op == 196) return code.get(at + 1) == (byte) 132 ? 6 : 4;
        if (op >= 178) return "333333355323113311.43355".charAt(op - 178) - '0';
        if (op == 17 || op == 19 || op == 20 || op == 132 || op >= 153 && op <= 168) return 3;
        return op >= 16 && op <= 25 || op >= 54 && op <= 58 || op == 169 ? 2 : 1;
    }

    static void skip(ByteBuffer file, int bytes) { file.position(file.position() + bytes); }

    static void addText(DataOutputStream pool, String text) throws IOException {
        pool.write(TEXT);
        pool.writeUTF(text);
    }

    static void addEntry(DataOutputStream pool, int tag, int... parts) throws IOException {
        pool.write(tag);
        for (int part : parts) pool.writeChar(part);
    }
}
