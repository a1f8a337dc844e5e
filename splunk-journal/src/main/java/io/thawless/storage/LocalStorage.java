package io.thawless.storage;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.OptionalLong;
import java.util.Set;

/** This machine's disks and mounts. Symbolic links are followed, unless they lead where the walk goes anyway. */
public final class LocalStorage implements Storage {

    /** More than a small machine has cores, since an archive is often on a network mount or on disks that seek. */
    private static final int WALKING_THREADS = Math.max(8, Runtime.getRuntime().availableProcessors());

    /** A path in the form that {@link Storage} uses. */
    public static String pathOf(Path path) {
        return path.toAbsolutePath().normalize().toString().replace(File.separatorChar, '/');
    }

    @Override
    public OptionalLong fileSize(String path) throws IOException {
        BasicFileAttributes attributes = Files.readAttributes(Path.of(path), BasicFileAttributes.class);
        return attributes.isDirectory() ? OptionalLong.empty() : OptionalLong.of(attributes.size());
    }

    @Override
    public void walk(String folder, FolderVisitor visitor) throws IOException {
        Path top = Path.of(folder);
        new Walk(top.toRealPath()).folder(top, visitor);
    }

    @Override
    public InputStream open(String file) throws IOException {
        return Files.newInputStream(Path.of(file));
    }

    @Override
    public int concurrency() {
        return Runtime.getRuntime().availableProcessors();
    }

    private static final class Walk {

        /** The real paths of the top folder and of each link that was followed. */
        private final Set<Path> trees = new HashSet<>();

        private final Path top;

        Walk(Path top) {
            this.top = top;
            trees.add(top);
        }

        void folder(Path folder, FolderVisitor visitor) throws IOException {
            ParallelReads.visit(entries(folder), Walk::nameOf, visitor, WALKING_THREADS, entry -> {
                try {
                    visit(entry, nameOf(entry), visitor);
                } catch (IOException e) {
                    if (!(e instanceof NoSuchFileException) || Files.isSymbolicLink(entry)) {
                        visitor.unreadable(nameOf(entry), e);
                    }
                    // Otherwise it was moved or removed a moment ago, as buckets are.
                }
            });
            visitor.end();
        }

        private static String nameOf(Path entry) {
            return entry.getFileName().toString();
        }

        private void visit(Path entry, String name, FolderVisitor visitor) throws IOException {
            BasicFileAttributes attributes =
                    Files.readAttributes(entry, BasicFileAttributes.class, LinkOption.NOFOLLOW_LINKS);
            if (attributes.isSymbolicLink()) {
                attributes = Files.readAttributes(entry, BasicFileAttributes.class);
                if (attributes.isDirectory() && !leadsSomewhereNew(entry)) {
                    return;
                }
            }
            if (attributes.isRegularFile()) {
                visitor.file(name, attributes.size());
            } else if (attributes.isDirectory()) {
                FolderVisitor inside = visitor.folder(name);
                if (inside != null) {
                    folder(entry, inside);
                }
            }
        }

        private synchronized boolean leadsSomewhereNew(Path link) throws IOException {
            Path target = link.toRealPath();
            if (top.startsWith(target) || link.resolveSibling(".").toRealPath().startsWith(target)) {
                return false;
            }
            for (Path above = target; above != null; above = above.getParent()) {
                if (trees.contains(above)) {
                    return false;
                }
            }
            return trees.add(target);
        }

        private static List<Path> entries(Path folder) throws IOException {
            List<Path> entries = new ArrayList<>();
            try (DirectoryStream<Path> stream = Files.newDirectoryStream(folder)) {
                stream.forEach(entries::add);
            } catch (DirectoryIteratorException e) {
                throw new IOException("Cannot list " + folder, e.getCause());
            }
            return entries;
        }
    }
}
