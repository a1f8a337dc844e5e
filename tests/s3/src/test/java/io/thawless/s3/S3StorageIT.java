package io.thawless.s3;

import io.thawless.hadoop.HadoopStorage;
import io.thawless.storage.StorageContract;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;

class S3StorageIT extends StorageContract {
    @AutoClose
    static S3Server server;

    @AutoClose
    static FileSystem fileSystem;

    @BeforeAll
    static void start() throws Exception {
        server = new S3Server();
        Configuration settings = new Configuration();
        Map.of(
                        "endpoint",
                        server.endpoint(),
                        "endpoint.region",
                        "us-east-1",
                        "path.style.access",
                        "true",
                        "aws.credentials.provider",
                        "org.apache.hadoop.fs.s3a.SimpleAWSCredentialsProvider",
                        "access.key",
                        S3Server.ACCESS_KEY,
                        "secret.key",
                        S3Server.SECRET_KEY)
                .forEach((name, value) -> settings.set("fs.s3a." + name, value));
        fileSystem = FileSystem.newInstance(URI.create("s3a://" + S3Server.BUCKET), settings);
    }

    @Override
    protected boolean hasLinks() {
        return false;
    }

    @Override
    protected boolean walksSideBySide() {
        return false;
    }

    @Override
    protected Stored store(Path folder) throws IOException {
        String prefix = scratch.getFileName().toString();
        server.upload(folder, prefix + "/");
        return new Stored(new HadoopStorage(fileSystem), "s3a://" + S3Server.BUCKET + "/" + prefix);
    }
}
