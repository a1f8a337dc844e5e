package io.thawless.archive;

import io.thawless.storage.FolderVisitor;
import io.thawless.storage.LocalStorage;
import io.thawless.storage.Storage;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.AccessDeniedException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.OptionalLong;

/** Local storage that records what is read, and refuses, even to root, folders whose names end in {@code forbidden} and the rawdata of those that end in {@code locked}. */
public final class WatchedStorage implements Storage {

    public final List<String> opened = Collections.synchronizedList(new ArrayList<>());

    private final Storage local = new LocalStorage();

    @Override
    public OptionalLong fileSize(String path) throws IOException {
        return local.fileSize(path);
    }

    @Override
    public void walk(String folder, FolderVisitor visitor) throws IOException {
        local.walk(folder, new Refusing(visitor, folder));
    }

    @Override
    public InputStream open(String file) throws IOException {
        opened.add(file);
        if (file.contains("flaky")) {
            throw new IOException("Slow down");
        }
        return local.open(file);
    }

    @Override
    public int concurrency() {
        return 2;
    }

    private record Refusing(FolderVisitor visitor, String folder) implements FolderVisitor {

        @Override
        public boolean wants(String name) {
            return visitor.wants(name);
        }

        @Override
        public boolean isIndependent(String name) {
            return visitor.isIndependent(name);
        }

        @Override
        public void file(String name, long size) {
            visitor.file(name, size);
        }

        @Override
        public FolderVisitor folder(String name) {
            FolderVisitor inside = visitor.folder(name);
            if (name.endsWith("forbidden") || folder.endsWith("locked")) {
                visitor.unreadable(name, new AccessDeniedException(name));
                return null;
            }
            return inside == null ? null : new Refusing(inside, name);
        }

        @Override
        public void unreadable(String name, IOException cause) {
            visitor.unreadable(name, cause);
        }

        @Override
        public void end() {
            visitor.end();
        }
    }
}
