package io.thawless.storage;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.thawless.archive.ArchiveWriter;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What every {@link Storage} must do. A subclass puts a local folder where its storage can read it. */
public abstract class StorageContract {
    /** A storage, and the path in it of the folder that was given. */
    public record Stored(Storage storage, String top) {}

    private static final String INDEPENDENT = "independent";

    @TempDir
    protected Path scratch;

    private ArchiveWriter files;

    protected abstract Stored store(Path folder) throws IOException;

    /** False where a link cannot be stored, as in an object store. */
    protected boolean hasLinks() {
        return true;
    }

    /** False where all names come in one list. */
    protected boolean walksSideBySide() {
        return true;
    }

    @BeforeEach
    void writeFiles() throws IOException {
        files = new ArchiveWriter(scratch.resolve("top"));
        files.file("a/one", "1");
        files.file("a/b/two", "22");
        files.file("a-b/_three", "333");
        files.file(".hidden/4 ${x}%20#?", "4444");
        files.file("a/empty", "");
    }

    private List<String> walk(Stored stored, Predicate<String> wants) throws IOException {
        List<String> seen = Collections.synchronizedList(new ArrayList<>());
        stored.storage().walk(stored.top(), new Recorder("", wants, seen));
        return seen;
    }

    private static String read(Stored stored, String file) throws IOException {
        return textOf(stored.storage().open(stored.top() + "/" + file));
    }

    private static String readStart(Stored stored, String file, long size) throws IOException {
        return textOf(stored.storage().openStart(stored.top() + "/" + file, size));
    }

    private static String textOf(InputStream in) throws IOException {
        try (in) {
            return new String(in.readAllBytes(), UTF_8);
        }
    }

    @Test
    void showsEachFolderOnceWithAllItsFilesBeforeItsEnd() throws IOException {
        List<String> seen = walk(store(files.root()), name -> true);

        assertThat(seen)
                .containsExactlyInAnyOrder(
                        "a/one 1",
                        "a/b/two 2",
                        "a-b/_three 3",
                        ".hidden/4 ${x}%20#? 4",
                        "a/empty 0",
                        "end a/b/",
                        "end a/",
                        "end a-b/",
                        "end .hidden/",
                        "end ")
                .containsSubsequence("a/b/two 2", "end a/b/", "end a/", "end ")
                .containsSubsequence("a/one 1", "end a/");
    }

    @Test
    void endsAFolderAfterAllItsIndependentEntries() throws IOException {
        for (int i = 0; i < 40; i++) {
            files.file("many/" + INDEPENDENT + i + "/one", "1");
        }

        Set<Thread> threads = ConcurrentHashMap.newKeySet();

        List<String> seen = walk(store(files.root()), name -> {
            threads.add(Thread.currentThread());
            return true;
        });

        assertThat(threads.size() > 1).isEqualTo(walksSideBySide());
        assertThat(seen).doesNotHaveDuplicates();
        for (int i = 0; i < 40; i++) {
            String folder = "many/" + INDEPENDENT + i + "/";
            assertThat(seen).containsSubsequence(folder + "one 1", "end " + folder, "end many/", "end ");
        }
    }

    @Test
    void showsOnlyWhatIsWanted() throws IOException {
        assertThat(walk(store(files.root()), Set.of("a", "one", "two")::contains))
                .containsExactly("a/one 1", "end a/", "end ");
    }

    @Test
    void readsAndMeasuresFiles() throws IOException {
        Stored stored = store(files.root());

        assertThat(read(stored, ".hidden/4 ${x}%20#?")).isEqualTo("4444");
        assertThat(stored.storage().fileSize(stored.top() + "/a/b/two")).hasValue(2);
        assertThat(stored.storage().fileSize(stored.top() + "/a/b")).isEmpty();
    }

    @Test
    void readsOnFromTheStartOfAFileAsFarAsIsAsked() throws IOException {
        String text = IntStream.range(0, 100_000).mapToObj(Integer::toString).collect(Collectors.joining());
        files.file("long", text);
        Stored stored = store(files.root());

        assertThat(readStart(stored, "long", text.length())).isEqualTo(text);
        assertThat(readStart(stored, "a/empty", 0)).isEmpty();
    }

    @Test
    void saysThatAPathIsMissing() throws IOException {
        Stored stored = store(files.root());
        Stored missing = new Stored(stored.storage(), stored.top() + "/typo");

        assertThat(Stream.of(
                        catchThrowable(() -> stored.storage().fileSize(missing.top())),
                        catchThrowable(() -> read(stored, "typo")),
                        catchThrowable(() -> readStart(stored, "typo", 100)),
                        catchThrowable(() -> walk(missing, name -> true))))
                .allMatch(
                        failure -> failure instanceof NoSuchFileException || failure instanceof FileNotFoundException);
    }

    @Test
    void followsALinkToAFileButToNoFolderTwiceAndReportsOneToNothing() throws IOException {
        if (hasLinks()) {
            Files.createSymbolicLink(files.root().resolve("a/alias"), Path.of("b/two"));
            Files.createSymbolicLink(files.root().resolve("a/b/up"), Path.of(".."));
            Files.createSymbolicLink(files.root().resolve("again"), Path.of("a-b"));
            Files.createSymbolicLink(files.root().resolve("a/unmounted"), Path.of("nowhere"));
        } else {
            files.file("a/alias", "22");
        }
        Stored stored = store(files.root());

        List<String> seen = walk(stored, name -> true);

        assertThat(seen)
                .filteredOn(entry -> entry.matches(".* [23]"))
                .containsExactlyInAnyOrder("a/b/two 2", "a/alias 2", "a-b/_three 3");
        assertThat(seen.contains("unreadable a/unmounted")).isEqualTo(hasLinks());
        assertThat(read(stored, "a/alias")).isEqualTo("22");
    }

    private record Recorder(String path, Predicate<String> wanted, List<String> seen) implements FolderVisitor {
        @Override
        public boolean wants(String name) {
            return wanted.test(name);
        }

        @Override
        public boolean isIndependent(String name) {
            return name.startsWith(INDEPENDENT);
        }

        @Override
        public void file(String name, long size) {
            seen.add(path + name + " " + size);
        }

        @Override
        public FolderVisitor folder(String name) {
            return new Recorder(path + name + "/", wanted, seen);
        }

        @Override
        public void unreadable(String name, IOException cause) {
            seen.add("unreadable " + path + name);
        }

        @Override
        public void end() {
            seen.add("end " + path);
        }
    }
}
