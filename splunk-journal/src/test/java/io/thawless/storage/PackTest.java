package io.thawless.storage;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.stream.Stream;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveOutputStream;

class PackTest extends StorageContract {
    @Override
    protected boolean walksSideBySide() {
        return false;
    }

    /** In reverse order, since a tar file need have none. */
    @Override
    protected Stored store(Path folder) throws IOException {
        Path file = scratch.resolve("all.tar");
        try (TarArchiveOutputStream tar = new TarArchiveOutputStream(Files.newOutputStream(file));
                Stream<Path> paths = Files.walk(folder)) {
            for (Path path : paths.sorted(Comparator.reverseOrder()).toList()) {
                String name = scratch.relativize(path).toString();
                if (Files.isSymbolicLink(path)) {
                    TarArchiveEntry link = new TarArchiveEntry(name, TarArchiveEntry.LF_SYMLINK);
                    link.setLinkName(Files.readSymbolicLink(path).toString());
                    tar.putArchiveEntry(link);
                } else {
                    tar.putArchiveEntry(tar.createArchiveEntry(path, name));
                    tar.write(Files.isDirectory(path) ? new byte[0] : Files.readAllBytes(path));
                }
                tar.closeArchiveEntry();
            }
        }
        Pack pack = Pack.read(new LocalStorage(), file.toString(), name -> name.endsWith("one"), (name, start) -> {});
        return new Stored(pack, pack.pathOf("top"));
    }
}
