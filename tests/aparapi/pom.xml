<?xml version="1.0" encoding="UTF-8"?>
<!-- The benchmark's Aparapi peer, which tests/bench/peers.py builds. It is kept apart from
     tests/bench, whose Java needs nothing but the sidecar. -->
<project xmlns="http://maven.apache.org/POM/4.0.0">
    <modelVersion>4.0.0</modelVersion>
    <groupId>gpujit</groupId>
    <artifactId>gpujit-aparapi-peer</artifactId>
    <version>0</version>
    <properties>
        <project.build.sourceEncoding>UTF-8</project.build.sourceEncoding>
        <!-- Aparapi's own class reader was written for Java 8. -->
        <maven.compiler.release>8</maven.compiler.release>
        <bench.folder>target</bench.folder>
    </properties>
    <dependencies>
        <dependency>
            <groupId>com.aparapi</groupId>
            <artifactId>aparapi</artifactId>
            <version>3.0.2</version>
        </dependency>
    </dependencies>
    <build>
        <directory>${bench.folder}</directory>
        <sourceDirectory>.</sourceDirectory>
        <plugins>
            <plugin>
                <artifactId>maven-compiler-plugin</artifactId>
                <version>3.14.1</version>
            </plugin>
            <plugin>
                <artifactId>maven-dependency-plugin</artifactId>
                <version>3.8.1</version>
                <configuration>
                    <outputDirectory>${bench.folder}/jars</outputDirectory>
                </configuration>
            </plugin>
        </plugins>
    </build>
</project>
